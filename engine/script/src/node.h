// One module: its place in the tree, and all that the engine keeps for it.
#pragma once

#include "dedicated_thread.h"
#include "key_map.h"
#include "mailbox.h"

#include <reflect/internal/packed_value.h>
#include <reflect/internal/records.h>
#include <script/internal/init_history.h>
#include <xg/runtime/script_engine.h>

#include <atomic>
#include <memory>
#include <unordered_map>

namespace xg::runtime {

class Turns;
struct Group;
struct Node;

/// The key of ChildCounts.
inline uint64_t ChildKey(StringView name, StringView type) { return HashName(name) * 31 + HashName(type); }

/// The name of a module that was given none: that of its type, without the namespace.
StringView DefaultModuleName(StringView type);

struct SystemEntry {
    enum class State { Pending, Building, Ready, Gone };
    struct Need {
        uint64_t key;
        String name;
    };

    ~SystemEntry();
    /// Null unless a script has declared it.
    const TypeDesc* ScriptFieldsType() const;

    SystemTable table;
    String typeName, implementationName;
    std::vector<Need> needs;
    Node* owner = nullptr;
    State state = State::Pending;

    /// The module whose Init registered it, for as long as that one lives.
    ScriptId registrar{};
    bool isLate = false;   ///< play registered it, outside any Init
    bool isOrphan = false; ///< its registrar is gone
    /// What a constructor in C++ left in its fields.
    internal::PackedValue given;
};

/// Every system that a module can see, so that a lookup costs the same at any depth.
using Scope = KeyMap<SystemEntry>;

struct Node {
    struct Handler {
        uint64_t key;
        MessageHandler call;
        String typeName;
    };
    struct Step {
        Function<Code(float)> run;
        String description;
    };
    struct Access {
        String what;
        bool writes;
    };

    ~Node();

    ScriptId id{};
    ScriptState state = ScriptState::Starting;
    ThreadDomain domain = ThreadDomain::Main;
    std::vector<Handler> handlers;
    /// Shared with the parent, until the module registers a system.
    std::shared_ptr<Scope> scope;
    Node *parent = nullptr, *firstChild = nullptr, *lastChild = nullptr, *next = nullptr, *previous = nullptr;

    String name;
    ScriptType type;
    void* instance = nullptr;
    bool isNative = false;
    bool addedByInit = false;
    ChildCounts initChildren; ///< those that its Init added
    bool started = false;     ///< Init succeeded, so Shutdown is due
    /// Saved state that a restore had nowhere to put, because an Init failed. Snapshots carry it until one succeeds.
    std::vector<internal::HeldRecord> heldState;
    Random random;
    std::atomic<bool> restartsAtJumps = false;
    std::vector<Step> steps;

    std::vector<std::unique_ptr<SystemEntry>> systems; ///< in the order of registration
    std::vector<SystemEntry*> builtSystems;            ///< in the order of construction
    std::vector<const SystemEntry*> requiredSystems;   ///< it may be keeping pointers to these
    /// The owners and keys of the systems that its Init registered with other modules.
    std::vector<std::pair<ScriptId, uint64_t>> systemsElsewhere;

    Group* group = nullptr;
    std::vector<Access> accesses;
    uint32_t order = 0; ///< in the tree
    uint32_t wave = 0;  ///< modules of one wave have no declared access in common
    bool runsFree = false;

    // Off the Main domain, a module gets a turn: it handles `reading`, and then updates if that is due.
    Mailbox inbox, reading, outbox;
    bool updateDue = false;
    float dt = 0, idleSeconds = 0;
    Error failure;
    String failedIn;
    Turns* runner = nullptr; ///< for a turn on another thread, which is given only the node
    JobId job{};
    std::unique_ptr<DedicatedThread> thread;

    bool IsEnabled() const { return state == ScriptState::Running || state == ScriptState::Starting; }
    /// It has no code, and keeps the place of a module that its parent's Init has failed to add.
    bool IsStandIn() const { return type.init == StandInInit; }
    static Code StandInInit(void*, ScriptEngineId, ScriptId);
    bool Updates() const { return type.update || type.isValid || !steps.empty(); }
    void* Fields() const { return type.fields && instance ? type.fields(instance) : nullptr; }
    /// The type of the fields that snapshots hold. Null if they are not reflected, and for an Async module, whose own
    /// thread may be using them.
    const TypeDesc* SavedFieldsType() const;
    Code CheckValid() const {
        return !type.isValid || type.isValid(instance) ? Code::Ok
                                                       : xg_error_set(Code::InvalidState, "IsValid is false");
    }
    /// Keeps the thread's latest error until the turn is over.
    void Fail(String during, Code code) {
        failure = {code, xg_error_message()};
        failedIn = std::move(during);
    }

    void AddHandler(Handler handler);
    const MessageHandler* HandlerFor(uint64_t key) const {
        if (handlers.size() > kMostHandlersScanned) [[unlikely]]
            return FindAmongManyHandlers(key);
        for (const Handler& handler : handlers)
            if (handler.key == key) return &handler.call;
        return nullptr;
    }

    /// The next in tree order, parents before children, that is still inside `top`.
    Node* NextWithin(const Node& top) const {
        if (firstChild) return firstChild;
        for (const Node* at = this; at != &top; at = at->parent)
            if (at->next) return at->next;
        return nullptr;
    }

    /// Visits this and everything below it in tree order. The links must not change meanwhile.
    template <class Visit>
    void ForSubtree(Visit&& visit) {
        for (Node* at = this; at; at = at->NextWithin(*this)) visit(*at);
    }

    bool IsWithin(const Node& top) const;
    String Path() const;
    String Describe() const { return Format("the module {} ({})", Path(), type.name); }
    /// Names the module whose fields the snapshot record holds. If it is none of these, names them all.
    static String DescribeSuspects(Span<Node* const> modules, StringView record);
    /// The module at a path from this one, or null.
    Node* Follow(StringView path);
    void Link(Node& newParent);
    void Unlink();
    /// Hides it from Follow, until it is linked again.
    void Unlist();

    // Indexes, which only the functions above use.

    static constexpr size_t kMostHandlersScanned = 8;
    const MessageHandler* FindAmongManyHandlers(uint64_t key) const;
    std::unique_ptr<std::unordered_map<uint64_t, size_t>> handlerByKey;

    /// The first child of each name, by its hash. Siblings of one name form a ring, in their order.
    std::unique_ptr<KeyMap<Node>> childByName;
    Node *nextNamesake = nullptr, *previousNamesake = nullptr;
};

} // namespace xg::runtime
