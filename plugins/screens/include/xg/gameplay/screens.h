// Ready-made screens: a pause menu, options, save slots and a lobby. See docs/screens.md.
#pragma once

#include <xg/reflect/annotations.h>
#include <xg/reflect/pools.h>

namespace xg {

enum class EngineId : uint64_t;

XG_ENUM() enum class ScreenCommand : uint8_t {
    Choose, ///< closes the screens, and sends ScreenChosen
    Pause,
    Options,
    Save,
    Load,
    Back,   ///< closes the top screen
    Resume, ///< closes them all
    Quit,   ///< asks first
    Lobby,  ///< hosts or joins an online game
};

/// Makes a UiButton, shared or local, work the screens.
XG_STRUCT() struct ScreenButton {
    XG_FIELD() ScreenCommand command = ScreenCommand::Choose;
    XG_FIELD() Text name; ///< for ScreenChosen
    Reserved<16> reserved{};
};

/// Tells every module, shared and local, that the player has pressed one of the game's own buttons.
XG_STRUCT() struct ScreenChosen {
    XG_FIELD() String name;
    ReservedOwning<32> reserved{};
};

/// A shared resource: what the game allows at the moment.
XG_STRUCT() struct ScreenRules {
    /// False ignores the pause key, and lets the game run on behind a screen. It suits a title.
    XG_FIELD() bool canPause = true;
    XG_FIELD() bool canSave = true;
    XG_FIELD()
    Text summary;          ///< what a slot says of a game that is saved now: a key of the string table, or else itself
    XG_FIELD() Text value; ///< takes the place of {} in the summary
    Reserved<32> reserved{};
};

} // namespace xg

XG_API xg::Code xg_screens_run(xg::EngineId engine, xg::ScreenCommand command);

namespace xg {

/// The ready-made screens, for shared and local modules.
XG_STRUCT(unregistered) class Screens {
public:
    explicit Screens(EngineId of) : engine(of) {}

    /// Does what a ScreenButton would, once this tick has ended. A tick that is simulated again does nothing.
    XG_METHOD() Result<> Run(ScreenCommand command) { return Check(xg_screens_run(engine, command)); }

private:
    EngineId engine;
};

} // namespace xg

#include <xg/gameplay/screens.generated.h>
