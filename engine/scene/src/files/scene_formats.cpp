#include "scene_formats.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

namespace xg::scene {
namespace {

/// Formats go by registry, because that is all that the Scenes of one project share.
class FormatList {
public:
    static FormatList& Shared() {
        static auto* list = new FormatList; // never destroyed, since an Engine may be a static object too
        return *list;
    }

    void Add(TypeRegistryId types, const SceneFormat& format) {
        const std::lock_guard lock(mutex);
        entries.emplace_back(types, format);
    }
    void Remove(TypeRegistryId types, const void* self) {
        const std::lock_guard lock(mutex);
        std::erase_if(entries, [&](const auto& entry) { return entry.first == types && entry.second.self == self; });
    }
    std::vector<SceneFormat> Of(TypeRegistryId types) {
        std::vector<SceneFormat> formats;
        const std::lock_guard lock(mutex);
        for (const auto& [owner, format] : entries)
            if (owner == types) formats.push_back(format);
        return formats;
    }

private:
    std::mutex mutex;
    std::vector<std::pair<TypeRegistryId, SceneFormat>> entries;
};

} // namespace

std::optional<SceneFormat> FindFormat(TypeRegistryId types, StringView path) {
    if (path.EndsWith(".scene.json")) return std::nullopt;
    for (const SceneFormat& format : FormatList::Shared().Of(types))
        if (format.reads(format.self, FileOfScene(path))) return format;
    return std::nullopt;
}

} // namespace xg::scene

using namespace xg;

Code xg_scene_formats_add(TypeRegistryId types, const SceneFormat* given) {
    SceneFormat format;
    std::memcpy(static_cast<void*>(&format), given, std::min<size_t>(given->size, sizeof(format)));
    if (!format.reads || !format.convert) return Fail(Code::InvalidArgument, "a scene format needs reads and convert");
    return Guard([&] { scene::FormatList::Shared().Add(types, format); });
}

void xg_scene_formats_remove(TypeRegistryId types, const void* self) {
    scene::FormatList::Shared().Remove(types, self);
}

bool xg_scene_formats_read(TypeRegistryId types, StringView path) { return scene::FindFormat(types, path).has_value(); }

bool xg_scene_formats_have_changed(TypeRegistryId types) {
    bool haveChanged = false;
    for (const SceneFormat& format : scene::FormatList::Shared().Of(types))
        haveChanged |= format.hasChanged && format.hasChanged(format.self);
    return haveChanged;
}
