#pragma once

#include <xg/gameplay/actions.h>

namespace xg {

XG_STRUCT() struct BusVolume {
    XG_FIELD() String bus;
    XG_FIELD(range=(0, 4)) float volume = 1;
};

/// What belongs to the player and not to a saved game: settings.json, in the project's data folder.
XG_STRUCT() struct PlayerSettings {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD() String quality;  ///< low, medium or high; empty leaves it to the project
    XG_FIELD() String language; ///< empty is the string table's first
    XG_FIELD() Array<BusVolume> volumes;
    XG_FIELD() Array<Binding> bindings;

    float& Volume(StringView bus) {
        for (BusVolume& entry : volumes)
            if (entry.bus.View() == bus) return entry.volume;
        return volumes.Push({bus}).volume;
    }
};

} // namespace xg

#include <xg/gameplay/settings.generated.h>
