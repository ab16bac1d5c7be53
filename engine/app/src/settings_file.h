// settings.json. One bad value, from the file or from the game, never costs the player the others.
#pragma once

#include <xg/base/result.h>
#include <xg/gameplay/settings.h>

namespace xg::runtime {

struct ScreenChoices;

class SettingsFile {
public:
    /// Gives all that is sound in the file, and warns of the rest. An empty path keeps nothing.
    PlayerSettings Open(StringView file);
    /// Warns of the first problem. The next write keeps a copy of the broken file.
    void NoteBroken(StringView problem);
    /// Writes what Open accepts. A quality that does not exist is written as it was before.
    Result<> Write(PlayerSettings settings);
    /// Writes these if they have changed, and leaves the rest of the file as it is.
    Result<> WriteOnly(const ScreenChoices& choices);

    String path;

private:
    PlayerSettings kept; ///< what the file holds
    bool isBroken = false;
};

} // namespace xg::runtime
