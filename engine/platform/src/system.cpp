#include "os.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

using namespace xg;

namespace {

/// libxge is in lib/ (bin/ on Windows). A program that holds the engine may instead sit beside lib/.
String InstallFolder() {
    const String folder = ParentPath(AbsolutePath(os::EnginePath()));
    if (XG_WINDOWS && IsFolder(JoinPath(folder, "lib/xge"))) return folder; // a game, in a folder of any name
    const StringView name = FileName(folder);
    return name == "lib" || name == "bin" ? String(ParentPath(folder)) : folder;
}

String UserFolder(KnownFolder folder, StringView variable) {
    const String chosen = GetEnvironment(variable);
    return AbsolutePath(chosen.empty() ? StringView(os::UserFolder(folder)) : chosen.View());
}

} // namespace

void xg_system_folder(KnownFolder folder, String* path) {
    static const String install = InstallFolder();
    switch (folder) {
    case KnownFolder::Install: *path = install; break;
    case KnownFolder::Cache: *path = UserFolder(folder, "XGE_CACHE"); break;
    case KnownFolder::Data: *path = UserFolder(folder, "XGE_DATA"); break;
    case KnownFolder::Temporary: *path = AbsolutePath(os::UserFolder(folder)); break;
    case KnownFolder::Working: *path = AbsolutePath("."); break;
    }
}
