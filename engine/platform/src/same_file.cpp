#include <platform/internal/same_file.h>
#include <xg/platform/path.h>

#include <filesystem>

namespace xg::internal {

bool IsSameFile(StringView first, StringView second) {
    const auto native = [](StringView path) { return std::filesystem::path(std::u8string(path.begin(), path.end())); };
    std::error_code missing;
    return AbsolutePath(first) == AbsolutePath(second) ||
           std::filesystem::equivalent(native(first), native(second), missing);
}

} // namespace xg::internal
