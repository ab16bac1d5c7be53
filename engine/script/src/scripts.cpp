#include "scripts.h"

#include <base/internal/log_repeats.h>

namespace xg::runtime {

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
        return scopes.Register(*owner, made);
    });
}

} // namespace xg::runtime
