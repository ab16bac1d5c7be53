// The Inits that are running, one inside another, and whether they have run away.
#pragma once

#include "node.h"

#include <optional>

namespace xg::runtime {

/// Stops Inits that add modules without end. Refusing only the deepest would not be enough, since each Init above it
/// would go on to add its next child. So no module is added until the Init that began the recursion has returned.
class RunningInits {
public:
    struct Runaway {
        const Node* culprit;
        uint64_t firstAdded; ///< the recursion added the modules from this id on
        String message;
    };

    size_t Depth() const { return frames.size(); }
    const Node* Innermost() const { return frames.empty() ? nullptr : frames.back().node; }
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
