#pragma once

#include <xg/base/string.h>

XG_API void xg_cache_use_build_folder(xg::StringView folder);

namespace xg {

/// For a folder in the cache that one project's code is built in, named Format("{:x}", hash). Makes it, and keeps it
/// for as long as this process lives. Such folders beside it are removed when they are too old or too many.
inline void UseBuildFolder(StringView folder) { xg_cache_use_build_folder(folder); }

} // namespace xg
