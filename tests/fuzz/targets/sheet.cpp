#include "fuzz.h"

#include <xg/assets/image.h>
#include <xg/assets/library.h>
#include <xg/platform/path.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/sprites/sheet.h>

namespace fuzz {

void FuzzSheet(Bytes input) {
    static const PluginCatalog plugins = *PluginCatalog::Open();
    for (const StringView name : {"fuzz.sprites.json", "fuzz.aseprite.json"}) {
        const String path = Scratch(name, input);
        static const uint8_t kClear[24 * 8 * 4] = {};
        XG_ASSERT(WritePng(JoinPath(ParentPath(path), "hero.png"), {24, 8, kClear}), "the picture was not written");
        const AssetLibrary library({.root = ParentPath(path), .useCache = false});
        XG_ASSERT(library.AddKindsOf(plugins.AssetKinds().Id()), "the kinds were refused");
        const Result<Handle<const SpriteSheet>> sheet = library.Load(AssetRef<SpriteSheet>(name));
        if (!sheet) continue;
        const SheetClip* whole = (*sheet)->FindClip("");
        XG_ASSERT(whole && whole->steps.size() == (*sheet)->frameCount, "a sheet cannot play all of its frames");
    }
}

} // namespace fuzz
