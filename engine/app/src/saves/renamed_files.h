#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// An item of "renamedFiles" in project.json, which older saves follow.
XG_STRUCT(unregistered) struct RenamedFile {
    /// A scene, a prefab, an asset or a folder of them, as the game used to name it.
    XG_FIELD() String from;
    /// Its name now.
    XG_FIELD() String to;
};

} // namespace xg

#include "renamed_files.generated.h"
