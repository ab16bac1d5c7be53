// The state behind a ScriptEngine.
//
// Only code on the Main domain changes the tree, and never while a group's other modules run, so those read it with no
// lock. Any other thread, an Async module's included, takes `structure` to read; Main takes it to write.
#pragma once

#include "codecs.h"
#include "hosts.h"
#include "node.h"
#include "running_inits.h"

#include <list>

namespace xg::runtime {

struct InitEdits;

/// What the calling thread is running for an engine.
struct Context {
    Scripts* engine = nullptr;
    bool isMain = false;
    /// Where its messages go. A job of the executor gets one when it first needs it.
    Mailbox* outbox = nullptr;
    /// Set instead, for a module that runs free of this engine's ticks.
    Scripts* freeFrom = nullptr;
};

/// Sets the thread's context for a scope.
class ContextScope {
public:
    explicit ContextScope(const Context& context) : outer(std::exchange(current, context)) {}
    ~ContextScope() { current = outer; }
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;

    static inline thread_local constinit Context current{};

private:
    Context outer;
};

struct Group {
    String name;
    String follows;     ///< empty for a built-in one
    uint32_t depth = 0; ///< how many `follows` lead to a built-in one
    std::vector<Node*> onMain, together, free;
};

class Scripts {
public:
    explicit Scripts(const ScriptEngineDesc& desc);
    ~Scripts() { delete root; }
    /// Destroys every module and system, and drops what was queued.
    void Clear();

    // Threads (scripts.cpp).

    bool OnMain() const { return ContextScope::current.engine == this && ContextScope::current.isMain; }
    /// On Main, or in a turn or job that Main waits for.
    bool InSimulation() const { return ContextScope::current.engine == this; }
    /// Whether a change to the tree has to be deferred.
    bool MustWait() const { return (InSimulation() && !OnMain()) || ContextScope::current.freeFrom == this; }
    /// Makes the calling thread the Main domain while work runs, unless another thread is.
    Code Enter(StringView action, FunctionRef<Code()> work);
    /// The same, for what modules may not do.
    Code EnterBetweenTicks(StringView action, FunctionRef<Code()> work);
    std::unique_lock<std::recursive_mutex> LockToRead() {
        return InSimulation() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(structure);
    }
    Code Defer(Mailbox::Work work);
    /// Logs and counts a failure that the engine carries on from, and returns it.
    Code Report(const Error& error);
    Code ReportIfFailed(Code code) { return code == Code::Ok ? code : Report({code, xg_error_message()}); }
    Executor GetExecutor();

    // The tree (tree.cpp).

    Node* Find(ScriptId module) const { return nodes.Find(static_cast<uint64_t>(module)); }
    Result<Node*> Expect(ScriptId module) const;
    Code Add(const ScriptDesc& desc, ScriptId* added);
    Code Remove(ScriptId module);
    Code Move(ScriptId module, ScriptId parent);
    void SetState(Node& top, ScriptState state);
    void Disable(Node& node, StringView during, const Error& cause);
    /// Destroys the modules that have been removed. None may be running.
    void Settle();

    // Systems (scopes.cpp).

    Code RegisterSystem(ScriptId module, const SystemTable& offered);
    void* GetSystem(ScriptId module, uint64_t key);
    Code Require(ScriptId module, StringView user, Span<const TypeInfo> needs, void** systems);
    void RefreshScopes(Node& top);

    // The schedule (schedule.cpp).

    Code Tick(float dt);
    Code Draw(float blend);
    Result<Group*> PlaceGroup(StringView name, StringView after);
    void RefreshSchedule();
    String Describe();

    // Messages (messenger.cpp).

    Code Send(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message);
    Code SendEncoded(ScriptId sender, const Route& route, const Payload& payload);
    /// Moves what other threads have sent into the queue, showing each letter first.
    void TakeOutsideMessages(FunctionRef<void(const Letter&)> note = {});
    /// Runs what other threads have deferred. Returns whether that, or an Async module's failure, has changed anything.
    bool RunOutsideWork();
    void DropOutside();

    /// Keeps the Text and List values of fields and queued messages through the pools' next sweep (snapshot.cpp).
    Code MarkPooledValues();

    // Reloading (restart.cpp).

    /// Runs the Inits of disabled modules that have never started.
    void StartAgain(Span<const ScriptId> modules);
    void DropRootSystems(FunctionRef<bool(const void* code)> isLeaving);

    ScriptEngineId id{};
    const ScriptEngineDesc settings;
    Hosts hosts;
    const Owned<CodecRegistryId, xg_codecs_destroy> codecsId;
    Codecs& codecs;

    Node* root = nullptr;
    uint64_t seed = settings.seed;
    uint64_t nextId = static_cast<uint64_t>(ScriptId::Root);
    /// During a restore, gives a module that an Init adds the id that it had, or None.
    FunctionRef<ScriptId(const Node& parent, Node& child)> reclaimId;
    /// During a restore, what an Init or a Shutdown asks to remove or move stays where it is.
    bool holdShape = false;
    /// Set during the restore that ends a reload.
    InitEdits* initEdits = nullptr;
    /// What comes from other threads waits until the owner takes it in, so that an Engine can record it.
    bool holdOutside = false;
    /// While recorded ticks play, Async modules get no turns and lose their mail.
    bool holdFreeModules = false;
    std::recursive_mutex structure;

    std::list<Group> groups;
    bool scheduleStale = true;
    Mailbox queue;
    std::atomic<uint64_t> tickCount = 0, errorCount = 0;

private:
    Result<std::unique_ptr<Node>> Make(const ScriptDesc& desc);
    Code Insert(std::unique_ptr<Node>& made, ScriptId parent, ScriptId* added);
    /// Returns whether its Init began a runaway recursion.
    bool Start(Node& node);
    Code MarkRemoved(ScriptId module);
    Code MoveNow(ScriptId module, ScriptId parent);
    void DestroySubtree(Node& top);
    void Stop(Node& node);

    void AddToScopes(SystemEntry& added);
    Result<void*> Resolve(Node& user, const Node* from, const SystemEntry::Need& need, StringView chain);
    Code Build(SystemEntry& entry, StringView chain);
    Code BuildPendingSystems(Node& node);
    void DestroySystems(Node& node);

    void RunGroup(Group& group, float dt);
    void RunTogether(Span<Node* const> modules);
    void RunWave(Span<Node* const> wave);
    void LaunchIfIdle(Node& node, float dt);
    void StartTurn(Node& node);
    void WaitForTurn(Node& node);
    void FinishTurn(Node& node);
    static void TakeTurn(void* node);
    void RunJobs(uint32_t count, Executor::Job job);
    Mailbox& Outbox();

    Code Address(ScriptId sender, const Route& route, const Payload& payload, Mailbox& to);
    Code EncodeAndSend(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message);
    Code Post(Mailbox& to, const Letter& letter, const uint8_t* contents) {
        return to.Post(letter, contents, settings.queueBytes) ? Code::Ok : Overflow(to, letter);
    }
    Code Overflow(Mailbox& full, const Letter& letter);
    Code Undeliverable(const Letter& letter, ScriptId target, StringView cause);
    /// Runs the work in a mailbox if this is Main, and passes the rest on to the thread's own.
    void Forward(Mailbox& from);
    void DeliverAll();
    void DeliverInSteps();
    void Deliver(const Letter& letter);
    void DeliverToOthers(const Letter& letter, Node* target);
    void DropLoop(uint32_t rounds);
    /// Returns whether the message is used up, or will bubble on from the module's own turn.
    bool Offer(const Letter& letter, Node& node, const MessageHandler& handler);
    void ReadMail(Node& node);
    String PathOf(ScriptId module) const;

    KeyMap<Node> nodes;
    std::vector<ScriptId> removed;
    RunningInits inits;
    std::atomic<bool> entered = false;
    Error firstError;

    std::vector<Node*> drawing, byWave, workers, recipients, withMail;
    Mailbox delivering;

    /// From other threads, for the start of the next tick. Guarded by `structure`.
    Mailbox outside;
    std::vector<Mailbox::Work> outsideWork;
    bool lostFreeModule = false;

    Executor poolExecutor;
    std::mutex spareLock;
    std::vector<std::unique_ptr<Mailbox>> spareMailboxes;
};

using ScriptEngines = internal::Handles<ScriptEngineId, Scripts>;

} // namespace xg::runtime
