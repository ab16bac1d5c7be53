// Two sections. "scripts" holds the tree and the fields of modules and systems, and is restored first, since it runs
// Init and Shutdown. "messages" holds the queue, and is restored last, together with those fields.
#include "record_names.h"
#include "saved_letters.h"
#include "scripts.h"

#include <ecs/internal/steps.h>
#include <script/internal/for_engine.h>
#include <script/internal/saved_content.h>
#include <script/internal/tables.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/host_support.h>

namespace xg::runtime {
namespace {

using Restore = std::shared_ptr<std::shared_ptr<Restorer>>;

/// The determinism check captures between the steps of a tick too.
bool IsProbed() { return static_cast<bool>(internal::Steps::probe); }

Code BetweenTicks(ScriptEngineId engine, FunctionRef<Code(Scripts&)> work) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) {
        if (IsProbed()) return work(scripts);
        return scripts.EnterBetweenTicks("capture or restore", [&] { return work(scripts); });
    });
}

bool HoldsStateOf(const Node& node, const SystemEntry& system) {
    return std::ranges::any_of(node.heldState, [&](const auto& held) { return IsRecordOf(held.Name(), system); });
}

/// `name` is only memory to reuse.
Code CaptureSystems(const Node& node, const SnapshotWriter& writer, PoolsId pools, String& name) {
    // A reload enables modules to capture them, but what a failed Init has left in a system is not state.
    if (!node.IsEnabled() || node.runsFree || (node.parent && !node.started)) return Code::Ok;

    for (const auto& system : node.systems) {
        const SystemTable& table = system->table;
        if (!table.self || HoldsStateOf(node, *system)) continue;
        Array<uint8_t> bytes;
        if (table.save) XG_TRY(table.save(table.self, &bytes)); // first, since a script's system stores its fields here
        if (const TypeDesc* type = DescIn(table.implementation))
            XG_TRY(writer.Write({NameSystemRecord(name, *system, false), type, table.self, 1, pools}));
        if (!bytes.empty()) XG_TRY(writer.WriteAll<uint8_t>(NameSystemRecord(name, *system, true), bytes));
    }
    return Code::Ok;
}

Code CaptureFields(const Node& node, const SnapshotWriter& writer, PoolsId pools, String& name) {
    if (const TypeDesc* type = node.SavedFieldsType())
        XG_TRY(writer.Write({NameFieldsRecord(name, node.name, node.id), type, node.Fields(), 1, pools}));
    XG_TRY(CaptureSystems(node, writer, pools, name));
    for (const internal::HeldRecord& held : node.heldState) XG_TRY(held.WriteTo(writer));
    return Code::Ok;
}

void Overwrite(String& text, StringView with) {
    if (text.View() != with) text = with;
}

struct TreeSection {
    ScriptEngineId engine;
    Restore restore;
    // Kept from one capture to the next, since a recording hashes every tick and the names seldom change.
    SavedEngine state;
    Array<SavedModule> modules;
    String recordName;

    void Describe(const Scripts& scripts) {
        const Node& root = scripts.tree.Root();
        state = {scripts.ticker.Count(), scripts.tree.NextId(), scripts.tree.Seed(), root.random,
                 std::move(state.groups)};
        state.groups.Resize(scripts.schedule.Groups().size());
        for (SavedGroup* saved = state.groups.data(); const Group& group : scripts.schedule.Groups()) {
            Overwrite(saved->name, group.name);
            Overwrite(saved++->follows, group.follows);
        }
        size_t count = 0;
        for (const Node* node = root.firstChild; node; node = node->NextWithin(root), ++count) {
            SavedModule& saved = count < modules.size() ? modules[count] : modules.Push({});
            saved.id = static_cast<uint64_t>(node->id);
            saved.parent = static_cast<uint64_t>(node->parent->id);
            Overwrite(saved.name, node->name);
            Overwrite(saved.type, node->type.name);
            saved.enabled = node->IsEnabled();
            saved.random = node->runsFree ? Random() : node->random;
        }
        modules.Resize(count);
    }

    Code Capture(const SnapshotWriter& writer) {
        return BetweenTicks(engine, [&](Scripts& scripts) -> Code {
            const Node& root = scripts.tree.Root();
            Describe(scripts);
            XG_TRY(writer.Write("engine", state));
            XG_TRY(writer.WriteAll<SavedModule>("modules", modules));
            for (const Node* node = &root; node; node = node->NextWithin(root))
                XG_TRY(CaptureFields(*node, writer, scripts.codecs.pools, recordName));
            if (!scripts.content.capturesFor) return Code::Ok;
            const SavedContent content = scripts.content.Describe(*scripts.content.capturesFor, scripts.hosts);
            return writer.Write({kContentRecord, DescOf<SavedContent>(), &content, 1, {}, RecordRole::Unhashed})
                .GetError();
        });
    }

    Code Prepare(const SnapshotReader& reader) const {
        return BetweenTicks(engine, [&](Scripts& scripts) -> Code {
            XG_TRY_ASSIGN(*restore, scripts.restores.Begin(scripts, reader));
            return Code::Ok;
        });
    }
    Code Commit(const SnapshotReader&) const {
        return BetweenTicks(engine, [&](Scripts&) { return (*restore)->RestoreTree(); });
    }
};

struct MessageSection {
    ScriptEngineId engine;
    Restore restore;
    Mailbox prepared;

    Code Capture(const SnapshotWriter& writer) const {
        return BetweenTicks(engine, [&](Scripts& scripts) -> Code {
            Array<SavedMessage> messages;
            Result<> saved;
            scripts.messages.Waiting().ForEach([&](const Letter& letter) {
                if (saved) saved = SaveLetter(letter, scripts.codecs, messages.Push({}));
                if (IsProbed()) saved = {}; // in the middle of a tick, a queued message need not be reflected
            });
            XG_TRY(saved);
            return writer.WriteAll<SavedMessage>("queue", messages).GetError();
        });
    }

    Code Prepare(const SnapshotReader& reader) {
        return BetweenTicks(engine, [&](Scripts& scripts) -> Code {
            Array<SavedMessage> messages;
            XG_TRY(reader.ReadAll("queue", messages));
            prepared.Clear();
            for (const SavedMessage& saved : messages) XG_TRY(PostSaved(saved, scripts.codecs, prepared));
            return Code::Ok;
        });
    }

    Code Commit(const SnapshotReader&) {
        return BetweenTicks(engine, [&](Scripts& scripts) {
            const Code code = *restore ? (*restore)->RestoreFields() : Code::Ok;
            restore->reset();
            std::swap(scripts.messages.Waiting(), prepared);
            return code;
        });
    }
};

} // namespace

Code MarkPooledValues(ScriptEngineId engine) {
    Scripts& scripts = *ScriptEngines::Find(engine);
    const PoolsId pools = scripts.codecs.pools;
    const Node& root = scripts.tree.Root();
    const auto mark = [&](const TypeDesc* type, const void* value) {
        return type && value ? xg_pools_mark(pools, type, value, 1) : Code::Ok;
    };
    return scripts.EnterBetweenTicks("sweep the pools", [&]() -> Code {
        for (const Node* node = &root; node; node = node->NextWithin(root)) {
            if (node->runsFree) continue;
            XG_TRY(mark(node->SavedFieldsType(), node->Fields()));
            for (const SystemEntry* system : node->builtSystems)
                XG_TRY(mark(DescIn(system->table.implementation), system->table.self));
        }
        scripts.messages.Waiting().ForEach(
            [&](const Letter& letter) { xg_pools_mark(pools, nullptr, letter.Contents(), letter.size); });
        for (const Function<void()>& markMore : scripts.beforeSweeps) markMore();
        return Code::Ok;
    });
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

Code xg_scripts_before_sweeps(ScriptEngineId engine, Function<void()>* mark) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) { scripts.beforeSweeps.push_back(std::move(*mark)); });
}

Code xg_scripts_add_sections(ScriptEngineId engine, Snapshotter* snapshotter, PoolsId pools,
                             FunctionRef<Code()> addOthers) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) -> Code {
        scripts.codecs.pools = pools;
        scripts.content.snapshotter = snapshotter->Id();
        const Restore restore = std::make_shared<std::shared_ptr<Restorer>>();
        XG_TRY(snapshotter->Add("scripts", 1, TreeSection{engine, restore}));
        if (addOthers) XG_TRY(addOthers());
        return snapshotter->Add("messages", 1, MessageSection{engine, restore}).GetError();
    });
}
