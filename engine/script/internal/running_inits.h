// The Inits that are running, one inside another, and whether they have run away.
#pragma once

#include <script/internal/node.h>

#include <optional>

namespace xg::runtime {

/// Refusing only the Init that is too deep stops nothing: each one above it goes on to add its next child. So once a
/// recursion has run away, no module is added until the Init that began it has returned.
class RunningInits {
public:
    struct Runaway {
        const Node* culprit;
        uint64_t firstAdded; ///< the modules from this id on came of it
        String message;
    };

    size_t Depth() const { return frames.size(); }
    bool HasRunAway() const { return runaway.has_value(); }

    /// Whether another module may be added.
    Code Admit(StringView name);
    /// For a limit that an Init has reached. It counts as a runaway if that Init is inside another.
    void NoteLimit(StringView cause);

    void Begin(const Node& node, uint64_t nextId);
    /// Takes the Init's error, if it failed. Returns the runaway that this Init began, which is then over.
    std::optional<Runaway> End(const Error& failure);

private:
    struct Frame {
        const Node* node;
        uint64_t nextId;
    };

    void RunAway(StringView cause);

    std::vector<Frame> frames;
    size_t addedWhileDeep = 0;
    std::optional<Runaway> runaway;
};

} // namespace xg::runtime
