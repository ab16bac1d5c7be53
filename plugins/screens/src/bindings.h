// The rows of the options that show and change each action's controls.
#pragma once

#include "screen.h"

#include <deque>
#include <functional>

namespace xg::screens {

class Bindings {
public:
    explicit Bindings(Context& of) : context(of) {}

    /// Adds a row for each action that a player may rebind, and offers a choice of player if there are several.
    Result<> Start(const Prefab& options);
    bool IsEmpty() const { return rows.empty(); }
    void Refresh() const;
    Result<> Handle(const UiEvent& event, const std::function<void()>& onBound);
    Result<> Reset() const;

private:
    Context& context;
    Entity chooser;
    uint32_t players = 1, shown = 0;
    Array<String> actions;
    std::deque<Prefab> rows;
};

} // namespace xg::screens
