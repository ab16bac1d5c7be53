// Archives whose bytes depend only on the names, modes and contents that are put in them.
#pragma once

#include <xg/base/result.h>

#include <map>
#include <string>

namespace xg::tool {

struct TarEntry {
    enum class Kind { File, Folder, Link };

    Kind kind = Kind::File;
    uint32_t mode = 0644;
    /// Its user and its group.
    uint32_t owner = 0;
    /// The file to copy. With none, it holds `text`, which for a link is where that leads.
    String source, text;
};

/// By name. Folders that are not listed are added.
using TarEntries = std::map<std::string, TarEntry>;

Result<> WriteTar(StringView path, TarEntries entries);
Result<> WriteGzip(StringView path, StringView source);
/// In hexadecimal.
Result<String> Sha256OfFile(StringView path);

} // namespace xg::tool
