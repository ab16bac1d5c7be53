#include "scripts.h"

#include "record_names.h"

#include <base/internal/log_repeats.h>
#include <script/internal/tables.h>

namespace xg::runtime {
namespace {

Code Inherit(const SystemEntry& system, const std::vector<internal::HeldRecord>& held, PoolsId pools) {
    const SystemTable& table = system.table;
    Array<uint8_t> bytes;
    for (const internal::HeldRecord& record : held) {
        const SnapshotReader reader = record.Reader();
        if (record.Name() == SystemRecord(system, true).View()) {
            XG_TRY(reader.ReadAll(record.Name(), bytes));
        } else if (const TypeDesc* type = DescIn(table.implementation)) {
            XG_TRY_ASSIGN(const size_t index, reader.Find(record.Name()));
            XG_TRY(xg_snapshot_check(&reader, index, type));
            XG_TRY(xg_snapshot_read(&reader, index, type, table.self, pools));
        }
    }
    return table.load ? table.load(table.self, bytes) : Code::Ok;
}

} // namespace

Scripts::Scripts(const ScriptEngineDesc& desc)
    : tree(threads, errors, desc.seed), messages(threads, errors, tree, codecs, desc.queueBytes),
      turns(threads, tree, messages, desc.pool) {}

Code Scripts::BecomeMain(StringView action, FunctionRef<Code()> work) {
    return threads.RunAsMain(action, messages.Waiting(), [&]() -> Code {
        const Result<> outcome = Check(Guard(work));
        lifecycle.DestroyRemoved();
        return outcome.GetError();
    });
}

Code Scripts::ExpectBetweenTicks(StringView action) const {
    if (threads.IsBetweenTicks()) return Code::Ok;
    return Fail(Code::InvalidState, "cannot {} while the engine is running modules", action);
}

Code Scripts::Enter(StringView action, FunctionRef<Code()> work) {
    if (threads.OnMain()) return work();
    return BecomeMain(action, [&] {
        if (admitsOutside) messages.AdmitOutsideMessages();
        return work();
    });
}

Code Scripts::EnterBetweenTicks(StringView action, FunctionRef<Code()> work) {
    XG_TRY(ExpectBetweenTicks(action));
    return Enter(action, work);
}

void Scripts::RunEarlyHalf(float dt) {
    if (admitsOutside) messages.RunOutsideWork();
    ticker.Begin(dt);
}

Code Scripts::Tick(float dt) {
    return EnterBetweenTicks("tick", [&] {
        RunEarlyHalf(dt);
        return ticker.Finish(dt);
    });
}

Code Scripts::BeginTick(float dt) {
    return EnterBetweenTicks("tick", [&] {
        RunEarlyHalf(dt);
        return Code::Ok;
    });
}

Code Scripts::FinishTick(float dt) {
    XG_TRY(ExpectBetweenTicks("tick"));
    // Not Enter, since what other threads have sent during this tick belongs to the next.
    return BecomeMain("tick", [&] { return ticker.Finish(dt); });
}

Code Scripts::Clear() {
    return EnterBetweenTicks("clear or destroy it", [&] {
        lifecycle.DestroyAll();
        messages.DropOutside();
        messages.Waiting().Clear();
        internal::FlushLogRepeats();
        return Code::Ok;
    });
}

Code Scripts::Add(const ScriptDesc& desc, ScriptId* added) {
    *added = ScriptId::None;
    XG_TRY_ASSIGN(std::unique_ptr<Node> made, lifecycle.Make(desc));
    if (!threads.MustWait()) return Enter("add a module", [&] { return lifecycle.Insert(made, desc.parent, added); });
    return messages.Defer([this, node = std::move(made), parent = desc.parent]() mutable {
        ScriptId unused{};
        return Guard([&] { return lifecycle.Insert(node, parent, &unused); });
    });
}

Code Scripts::Remove(ScriptId module) {
    const auto remove = [this, module] { return Guard([&] { return lifecycle.Remove(module); }); };
    return threads.MustWait() ? messages.Defer(remove) : errors.ReportIfFailed(Enter("remove a module", remove));
}

Code Scripts::Move(ScriptId module, ScriptId parent) {
    const auto move = [this, module, parent] { return Guard([&] { return lifecycle.Move(module, parent); }); };
    return threads.MustWait() ? messages.Defer(move) : errors.ReportIfFailed(Enter("move a module", move));
}

Code Scripts::RegisterSystem(ScriptId module, const SystemTable& offered) {
    XG_TRY_ASSIGN(std::unique_ptr<SystemEntry> made, Scopes::Adopt(offered));
    return Enter("register a system", [&]() -> Code {
        XG_TRY_ASSIGN(Node * owner, tree.Expect(module));
        return Register(*owner, made);
    });
}

Code Scripts::Register(Node& owner, std::unique_ptr<SystemEntry>& made) {
    SystemEntry& system = *made;
    system.owner = &owner;
    Node* registrar = lifecycle.Starting();
    system.registrar = registrar ? registrar->id : ScriptId::None;
    system.isLate = !registrar && (owner.parent || ticker.Count() > 0);
    if (isRemaking) scopes.DropOrphan(owner, system.table.type.key);

    std::vector<internal::HeldRecord> held;
    if (!content.awaitedSystems.empty() && content.awaitedSystems.contains({owner.id, system.typeName.c_str()}))
        for (const internal::HeldRecord& record : owner.heldState)
            if (IsRecordOf(record.Name(), system)) held.emplace_back(record.Reader(), 0, record.Name());
    XG_TRY(scopes.Register(owner, made));
    if (registrar && registrar != &owner) registrar->systemsElsewhere.emplace_back(owner.id, system.table.type.key);
    return held.empty() || !system.table.self ? Code::Ok : Inherit(system, held, codecs.pools);
}

Code Scripts::WhileRemaking(FunctionRef<void()> work) {
    codecs.mayReplace = isRemaking = true;
    const Code code = Guard(work);
    codecs.mayReplace = isRemaking = false;
    return code;
}

} // namespace xg::runtime
