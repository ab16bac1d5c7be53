// The options that are dropdowns: what each offers, and what it does to the player's settings.
#pragma once

#include "screen.h"

#include <xg/gameplay/settings.h>

#include <functional>

namespace xg::screens {

struct Choice {
    using Change = std::function<void(PlayerSettings&)>;

    void Offer(StringView label, bool isChosen, Change change) {
        if (isChosen) selected = int32_t(labels.size());
        labels.Push(label);
        changes.push_back(std::move(change));
    }

    StringView id;
    /// Null leaves it alone when the defaults are restored.
    Change reset;
    /// It could leave the player with no picture, so it is undone unless they confirm it.
    bool isRisky = false;
    bool isEnabled = true;
    Array<String> labels;
    std::vector<Change> changes;
    int32_t selected = 0;
};

/// As the settings and the displays are now.
Result<std::vector<Choice>> ListChoices(const Context& context);

} // namespace xg::screens
