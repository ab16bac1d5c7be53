#include "plugin_build.h"

#include "hosts/native_build.h"
#include "project_text.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>

#include <mutex>

namespace xg::runtime {

Array<String> PluginFoldersOf(StringView projectFolder) {
    const Result<String> text = ReadTextFile(JoinPath(projectFolder, "project.json"));
    if (!text) return {};
    const Result<Array<String>> listed = FromJson<Array<String>>(ProjectText(*text).At("plugins").text);
    if (!listed) return {};
    Array<String> folders;
    for (const String& entry : *listed) {
        const String path = AbsolutePath(JoinPath(projectFolder, entry));
        if (IsPluginPath(entry) && IsFolder(path)) folders.Push(path);
    }
    return folders;
}

Result<std::shared_ptr<const String>> UsePluginBuild(StringView folder) {
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<const String>> inUse;
    const std::lock_guard lock(mutex);
    std::weak_ptr<const String>& known = inUse[std::string(folder)];
    if (std::shared_ptr<const String> loaded = known.lock()) {
        if (HasPluginChanged(folder)) LogWarning("the plugin in {} has changed; restart to use the new code", folder);
        return loaded;
    }
    XG_TRY_ASSIGN(const String library, BuildPlugin(folder));
    std::shared_ptr<const String> built = std::make_shared<String>(library);
    known = built;
    return built;
}

} // namespace xg::runtime
