// Scoped systems, and their construction from what they need.
#include "restorer.h"
#include <script/internal/scripts.h>
#include <script/internal/tables.h>

namespace xg::runtime {
namespace {

using State = SystemEntry::State;

String Extend(StringView chain, StringView name) {
    return chain.empty() ? String(name) : Format("{} -> {}", chain, name);
}

} // namespace

SystemEntry::~SystemEntry() {
    if (table.self && table.destroy) table.destroy(table.self);
}

Code Scripts::RegisterSystem(ScriptId module, const SystemTable& offered) {
    auto made = std::make_unique<SystemEntry>();
    SystemEntry& entry = *made;
    entry.table = CopyTable(offered);
    entry.typeName = entry.table.type.name;
    entry.implementationName = entry.table.implementation.name;
    for (const TypeInfo& need : entry.table.needs) entry.needs.push_back({need.key, need.name});
    if (!entry.table.system && !entry.table.create)
        return Fail(Code::InvalidArgument, "the {} is null", entry.typeName);

    return Enter("register a system", [&]() -> Code {
        XG_TRY_ASSIGN(entry.owner, Expect(module));
        Node& node = *entry.owner;
        if (node.state == ScriptState::Stopping) return Fail(Code::InvalidState, "{} has been removed", node.Path());
        const SystemEntry* closest = node.scope->Find(entry.table.type.key);
        if (closest && closest->owner == &node)
            return Fail(Code::AlreadyExists, "{} already has a {}", node.Path(), entry.typeName);
        {
            const std::lock_guard lock(structure);
            if (entry.table.system) entry.state = State::Ready, node.builtSystems.push_back(&entry);
            node.systems.push_back(std::move(made));
            AddToScopes(entry);
        }
        // It starts afresh, unless a restore is running, which has its own copy of this state.
        std::erase_if(node.heldState, [&](const internal::HeldRecord& held) { return IsRecordOf(held.Name(), entry); });
        if (entry.state == State::Ready || node.state == ScriptState::Starting) return Code::Ok;

        const Result<> built = Check(Build(entry, {}));
        if (!built) {
            const std::lock_guard lock(structure);
            std::erase_if(node.systems, [&](const auto& system) { return system.get() == &entry; });
            RefreshScopes(node);
        }
        return built.GetError();
    });
}

void Scripts::AddToScopes(SystemEntry& added) {
    Node& owner = *added.owner;
    if (owner.systems.size() == 1) return RefreshScopes(owner); // until now it has shared its parent's
    const uint64_t key = added.table.type.key;
    const SystemEntry* hidden = owner.scope->Find(key);
    owner.ForSubtree([&](Node& node) {
        if (node.scope->Find(key) == hidden) node.scope->Set(key, &added);
    });
}

void Scripts::RefreshScopes(Node& top) {
    top.ForSubtree([](Node& node) {
        if (node.parent && node.systems.empty()) {
            node.scope = node.parent->scope;
            return;
        }
        node.scope = std::make_shared<Scope>(node.parent ? *node.parent->scope : Scope());
        for (const auto& system : node.systems) node.scope->Set(system->table.type.key, system.get());
    });
}

void* Scripts::GetSystem(ScriptId module, uint64_t key) {
    const auto lock = LockToRead();
    const Node* node = Find(module);
    SystemEntry* entry = node ? node->scope->Find(key) : nullptr;
    if (!entry) return nullptr;
    if (entry->state == State::Pending && OnMain()) (void)Guard([&] { return Build(*entry, {}); });
    return entry->state == State::Ready ? entry->table.system : nullptr;
}

Code Scripts::Require(ScriptId module, StringView user, Span<const TypeInfo> needs, void** systems) {
    const auto lock = LockToRead();
    XG_TRY_ASSIGN(Node * node, Expect(module));
    for (const TypeInfo& need : needs) {
        XG_TRY_ASSIGN(*systems++, Resolve(*node, node, {need.key, need.name}, user));
    }
    return Code::Ok;
}

Result<void*> Scripts::Resolve(Node& user, const Node* from, const SystemEntry::Need& need, StringView chain) {
    SystemEntry* entry = from ? from->scope->Find(need.key) : nullptr;
    if (entry && entry->state == State::Building)
        return Fail(Code::Cycle, "systems need each other: {}", Extend(chain, need.name));
    if (entry && entry->state == State::Pending && OnMain()) XG_TRY(Build(*entry, chain));
    if (!entry || entry->state != State::Ready)
        return Fail(Code::NotFound, "no {} is in the scope of {}{}", need.name, user.Path(),
                    chain.empty() ? String() : Format(": {}", Extend(chain, need.name)));

    const std::lock_guard lock(structure);
    auto& held = user.requiredSystems;
    if (std::find(held.begin(), held.end(), entry) == held.end()) held.push_back(entry);
    return entry->table.system;
}

Code Scripts::Build(SystemEntry& entry, StringView chain) {
    Node& node = *entry.owner;
    const auto setState = [&](State state) {
        const std::lock_guard lock(structure);
        entry.state = state;
    };
    const auto construct = [&]() -> Code {
        const String longer = Extend(chain, entry.implementationName);
        std::vector<void*> found;
        for (const SystemEntry::Need& need : entry.needs) {
            // One that needs its own type wraps the outer scope's.
            const Node* from = need.key == entry.table.type.key ? node.parent : &node;
            XG_TRY_ASSIGN(found.emplace_back(), Resolve(node, from, need, longer));
        }
        const Code code = entry.table.create(found.data(), &entry.table.system, &entry.table.self);
        return code == Code::Ok ? code : Fail(code, "constructing {}: {}", longer, xg_error_message());
    };

    setState(State::Building);
    const Code code = construct();
    setState(code == Code::Ok ? State::Ready : State::Pending);
    if (code == Code::Ok) node.builtSystems.push_back(&entry);
    return code;
}

Code Scripts::BuildPendingSystems(Node& node) {
    for (size_t index = 0; index < node.systems.size(); ++index)
        if (node.systems[index]->state == State::Pending) XG_TRY(Build(*node.systems[index], {}));
    return Code::Ok;
}

void Scripts::DestroySystems(Node& node) {
    for (const auto& system : node.systems)
        if (system->state == State::Pending) system->state = State::Gone;
    for (; !node.builtSystems.empty(); node.builtSystems.pop_back()) {
        SystemEntry& entry = *node.builtSystems.back();
        {
            const std::lock_guard lock(structure);
            entry.state = State::Gone;
        }
        if (entry.table.destroy) entry.table.destroy(std::exchange(entry.table.self, nullptr));
    }
}

} // namespace xg::runtime
