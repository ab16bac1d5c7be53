#include "glibc.h"

#include <algorithm>
#include <charconv>

namespace xg::tool {
namespace {

constexpr StringView kPrefix = "GLIBC_";

bool IsOneOf(StringView name, Span<const StringView> names) { return std::ranges::count(names, name) > 0; }

bool StartsWithAny(StringView name, Span<const StringView> starts) {
    return std::ranges::any_of(starts, [&](StringView start) { return name.StartsWith(start); });
}

/// The engine links to libpthread, libdl, librt and libm, so on an older system they are loaded and supply these.
bool IsInEveryGlibc(StringView symbol, StringView version) {
    // These dropped a wrapper for System V's handling of errors, and give the same results.
    if (IsOneOf(symbol, {"exp", "exp2", "log", "log2", "pow"})) return version == "GLIBC_2.29";
    if (IsOneOf(symbol, {"hypot", "hypotf"})) return version == "GLIBC_2.35";
    if (IsOneOf(symbol, {"fmod", "fmodf"})) return version == "GLIBC_2.38";

    // In 2.32 and 2.34 the other libraries moved into libc, along with some functions that were new by then.
    const bool isMoved = StartsWithAny(symbol, {"pthread_", "__pthread_", "sem_", "shm_", "dl"});
    const bool isNew = StartsWithAny(symbol, {"pthread_clockjoin", "pthread_cond_clock", "pthread_mutex_clock",
                                              "pthread_rwlock_clock", "sem_clock"}) ||
                       symbol.EndsWith("sigmask_np");
    return isMoved && !isNew && (version == "GLIBC_2.32" || version == "GLIBC_2.34");
}

bool IsTooNew(StringView version, GlibcVersion oldest) {
    if (!version.StartsWith(kPrefix)) return false;
    if (version == "GLIBC_ABI_DT_RELR") return oldest < GlibcVersion{2, 36};
    const Result<GlibcVersion> needed = GlibcVersion::Parse(version.Slice(kPrefix.size()));
    return needed ? oldest < *needed : oldest == kOldestGlibc; // such as GLIBC_PRIVATE, which no release promises
}

} // namespace

Result<GlibcVersion> GlibcVersion::Parse(StringView text) {
    GlibcVersion version;
    const auto first = std::from_chars(text.begin(), text.end(), version.first);
    if (first.ec == std::errc() && first.ptr != text.end() && *first.ptr == '.') {
        const auto second = std::from_chars(first.ptr + 1, text.end(), version.second);
        if (second.ec == std::errc() && (second.ptr == text.end() || *second.ptr == '.')) return version;
    }
    return Fail(Code::InvalidArgument, "\"{}\" is not a version of glibc, such as 2.35", text);
}

bool IsPartOfGlibc(StringView library) {
    return StartsWithAny(library, {"ld-linux", "libc.so", "libm.so", "libmvec.so", "libdl.so", "librt.so",
                                   "libpthread.so", "libresolv.so", "libutil.so", "libanl.so"});
}

Result<> FitToGlibc(ElfFile& file, StringView name, GlibcVersion oldest) {
    String missing;
    for (const ElfFile::VersionNeed& need : file.VersionNeeds()) {
        if (!IsTooNew(need.version, oldest)) continue;
        const size_t before = missing.size();
        for (const std::string& symbol : need.symbols)
            if (!IsInEveryGlibc(symbol, need.version))
                missing += Format(", {} ({})", StringView(symbol), StringView(need.version));
        if (missing.size() > before) continue;
        if (need.symbols.empty() || !file.DropVersionNeed(need.index))
            missing += Format(", {}", StringView(need.version));
    }
    if (missing.empty()) return {};
    return Fail(
        Code::Unsupported,
        "{} would not load with glibc {}.{}: it needs {}. Build it with a compiler for an older system (CXX and "
        "CC choose one), or ask players for a later glibc with --glibc",
        name, oldest.first, oldest.second, missing.View().Slice(2));
}

} // namespace xg::tool
