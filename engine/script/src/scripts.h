#pragma once

#include "restorer.h"
#include "ticker.h"

namespace xg::runtime {

/// The state behind a ScriptEngine. It holds the parts, and gets each request from its caller's thread to Main.
class Scripts {
public:
    explicit Scripts(const ScriptEngineDesc& desc);

    /// Runs work on Main. A caller that is not Main becomes it meanwhile, unless another thread is.
    Code Enter(StringView action, FunctionRef<Code()> work);
    /// The same, for what modules may not do.
    Code EnterBetweenTicks(StringView action, FunctionRef<Code()> work);
    /// From now on the caller admits the messages and work of other threads, which Enter and Tick otherwise do.
    void LeaveAdmissionToCaller() { admitsOutside = false; }

    Code Tick(float dt);
    /// The two halves of Tick, for a caller that has work to do between them.
    Code BeginTick(float dt);
    Code FinishTick(float dt);
    /// Destroys every module and system, and drops what was queued.
    Code Clear();

    /// Off Main, these three wait for the join.
    Code Add(const ScriptDesc& desc, ScriptId* added);
    Code Remove(ScriptId module);
    Code Move(ScriptId module, ScriptId parent);
    Code RegisterSystem(ScriptId module, const SystemTable& offered);
    /// Runs Inits that may have run before. They may register again what they left with the engine or another module.
    Code WhileRemaking(FunctionRef<void()> work);

    /// It handles the common case itself, where every part is at a fixed offset: a plain value, from a module, straight
    /// to a running module.
    XG_INLINE Code Send(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message) {
        if (Mailbox* outbox = threads.OutboxIfAny(); outbox && route.kind == Route::Kind::Direct) {
            const Codec* codec = codecs.FindRaw(type);
            const Node* target = tree.Find(route.module);
            if (codec && target && target->state == ScriptState::Running)
                return messages.Post(*outbox, {&codec->type, sender, route.module, {}, type.size},
                                     static_cast<const uint8_t*>(message));
        }
        return messages.Send(sender, route, type, trivial, message);
    }

    // Each part uses only those above it.
    Threads threads;
    ErrorLog errors{threads};
    Hosts hosts;
    const Owned<CodecRegistryId, xg_codecs_destroy> codecsId{xg_codecs_create()};
    Codecs& codecs = *CodecRegistries::Find(codecsId.Get());
    ModuleTree tree;
    Content content{tree, codecs};
    Scopes scopes{threads, codecs.pools};
    Schedule schedule{tree};
    MessageQueue messages;
    Turns turns;
    Lifecycle lifecycle{threads, errors, hosts, tree, scopes, schedule, turns, content};
    Deliverer deliverer{errors, tree, scopes, schedule, messages, turns, lifecycle};
    Ticker ticker{errors, tree, schedule, turns, deliverer};
    Restores restores;
    /// See host_support.h.
    uint64_t jumps = 0;
    std::vector<Function<void()>> beforeSweeps;

private:
    /// Becomes Main for the work, and then destroys the modules that it removed.
    Code BecomeMain(StringView action, FunctionRef<Code()> work);
    Code ExpectBetweenTicks(StringView action) const;
    void RunEarlyHalf(float dt);
    Code Register(Node& owner, std::unique_ptr<SystemEntry>& made);

    bool admitsOutside = true, isRemaking = false;
};

using ScriptEngines = internal::Handles<ScriptEngineId, Scripts>;

} // namespace xg::runtime
