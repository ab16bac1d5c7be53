// Finds the files that a model names, by whatever path and encoding its author's machine had.
#pragma once

#include "job.h"

namespace xg::importer {

/// A path for Job::Read. `codePage` is tried first on a name that is not UTF-8.
std::optional<std::string> FindFile(const Job& job, std::string_view written, uint32_t codePage = 0);

/// The same. For an artist's working file such as "wall.psd", "wall.png" and the like stand in.
std::optional<std::string> FindPicture(const Job& job, std::string_view written, uint32_t codePage = 0);

} // namespace xg::importer
