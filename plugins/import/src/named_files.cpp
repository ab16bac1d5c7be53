#include "named_files.h"

#include "text.h"

#include <xg/assets/find_file.h>
#include <xg/base/utf8.h>

#include <algorithm>

namespace xg::importer {

std::optional<std::string> FindFile(const Job& job, std::string_view written, uint32_t codePage) {
    std::vector<std::string> spellings;
    if (!IsUtf8(written)) spellings = ReadingsOf(written, codePage);
    spellings.emplace_back(written);
    for (const std::string& spelling : spellings)
        if (const Result<StringView> found = FindNamedFile(job.host, spelling)) return std::string(*found);
    return std::nullopt;
}

std::optional<std::string> FindPicture(const Job& job, std::string_view written, uint32_t codePage) {
    constexpr std::string_view kWorkingFiles[] = {".psd", ".tif", ".tiff", ".dds", ".exr", ".ase", ".aseprite"};
    const size_t dot = std::min(written.rfind('.'), written.size());
    // These cannot be read, so a copy that can is better even when the original came along.
    if (std::ranges::count(kWorkingFiles, LowerCase(written.substr(dot))) > 0)
        for (const char* extension : {".png", ".tga", ".jpg"})
            if (auto found = FindFile(job, std::string(written.substr(0, dot)) + extension, codePage)) return found;
    return FindFile(job, written, codePage);
}

} // namespace xg::importer
