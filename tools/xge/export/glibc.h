// Keeping an exported game runnable on systems with an older C library than the one that it was built on.
#pragma once

#include "elf_file.h"

#include <compare>

namespace xg::tool {

struct GlibcVersion {
    uint32_t first = 0, second = 0;

    /// Of "2.28" or "2.2.5". The third number is of no account.
    static Result<GlibcVersion> Parse(StringView text);
    auto operator<=>(const GlibcVersion&) const = default;
};

/// The engine and its libraries are built against this one.
inline constexpr GlibcVersion kOldestGlibc{2, 28};
/// For copies that run only on this machine.
inline constexpr GlibcVersion kAnyGlibc{UINT32_MAX, 0};

/// Whether every system has this library, as part of glibc.
bool IsPartOfGlibc(StringView library);

/// Makes the file ask for the older form of the functions that glibc has only moved or renumbered. Fails, with the
/// symbols, if it still needs a later glibc than `oldest`.
Result<> FitToGlibc(ElfFile& file, StringView name, GlibcVersion oldest);

} // namespace xg::tool
