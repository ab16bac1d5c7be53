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
    constexpr std::string_view kWorkingFiles[] = {".psd", ".tif", ".tiff", ".dds", ".exr"};
    if (std::optional<std::string> found = FindFile(job, written, codePage)) return found;
    const size_t dot = std::min(written.rfind('.'), written.size());
    if (std::ranges::count(kWorkingFiles, LowerCase(written.substr(dot))) == 0) return std::nullopt;
    for (const char* extension : {".png", ".tga", ".jpg"})
        if (auto found = FindFile(job, std::string(written.substr(0, dot)) + extension, codePage)) return found;
    return std::nullopt;
}

} // namespace xg::importer
