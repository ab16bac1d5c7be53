// Each of these opens one screen, over those that are open.
#pragma once

#include "screen.h"

#include <functional>

namespace xg::screens {

/// The texts are keys, and `name` takes the place of {name} in them.
struct Question {
    String title, text, name;
    String yes, no = "Cancel";
    bool isDangerous = true;
    /// Above zero, it answers no by itself after this long, and {name} counts down.
    float seconds = 0;
    std::function<Result<>()> onYes;
    std::function<void()> onNo;
};

Result<> Ask(Context& context, Question question);
Result<> OpenPause(Context& context);
Result<> OpenOptions(Context& context);
Result<> OpenSlots(Context& context, bool saves);
/// Waits for a key or a gamepad's control, binds the action to it, and then calls `onBound`.
Result<> AskForControl(Context& context, StringView action, int32_t player, bool isForPad,
                       std::function<void()> onBound);

} // namespace xg::screens
