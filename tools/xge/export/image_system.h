#pragma once

#include "tar_file.h"

namespace xg::tool {

/// The user and the group that an image runs as.
inline constexpr uint32_t kImageUser = 65532;
/// From an image's root: the export, and the folder that it may write to.
inline constexpr StringView kImageGameFolder = "game", kImageDataFolder = "data";

/// All that an export needs around it in an image: this machine's C library, a user, and folders to write to.
Result<TarEntries> ImageSystem();

} // namespace xg::tool
