// For importers of files that name other files by the paths of their author's machine.
#pragma once

#include <xg/assets/importer.h>

namespace xg {

/// Before a path given to ImportJob::read, it asks where that file is, and not what it holds.
inline constexpr StringView kFindFilePrefix = "find:";

/// Where the file that the source calls `written` lies, as a path for ImportJob::Read; or NotFound. The name may have
/// backslashes, a drive or another letter case. It is looked for as written, then beside the source and in folders such
/// as "textures", and never outside what the source may read. The source is imported again when the answer changes.
inline Result<StringView> FindNamedFile(const ImportJob& job, StringView written) {
    XG_TRY_ASSIGN(const Bytes path, job.Read(Format("{}{}", kFindFilePrefix, written)));
    return AsText(path);
}

} // namespace xg
