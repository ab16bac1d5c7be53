// settings.json. One bad value, from the file or from the game, never costs the player the others.
#pragma once

#include <xg/gameplay/settings.h>

namespace xg::runtime {

/// Brings a volume into the range of BusVolume. One that is not a number becomes the default.
float ClampVolume(float volume);

class SettingsFile {
public:
    /// Gives all that is sound in the file, warns of the rest, and sets the bindings. An empty path keeps nothing.
    PlayerSettings Open(StringView file, Actions& actions);
    /// Writes what Open accepts. A quality that does not exist is written as it was before.
    Result<> Write(PlayerSettings settings);

private:
    String path;
    String quality;
    bool isBroken = false;
};

} // namespace xg::runtime
