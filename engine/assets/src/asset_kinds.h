// The kinds that every library has. Their layouts are in codec.cpp, and the import module makes them.
#pragma once

#include <xg/assets/kinds.h>

namespace xg::assets {

struct EngineKind {
    StringView name, typeName, extensions;
};

/// A cooked file of version 1 names a kind by its place here.
inline constexpr EngineKind kEngineKinds[] = {{"model", TypeName<Model>(), ".gltf .glb .obj .fbx"},
                                              {"mesh", TypeName<Mesh>(), ""},
                                              {"material", TypeName<Material>(), ".material.json"},
                                              {"texture", TypeName<Texture>(), ".png .jpg .jpeg .webp .tga .bmp .ktx2"},
                                              {"environment", TypeName<Environment>(), ".hdr"},
                                              {"shader", TypeName<Shader>(), ".frag .vert .comp"},
                                              {"font", TypeName<Font>(), ".ttf .otf .ttc"}};

/// Calls the template `work<T>()` with the type of one of those kinds.
template <class Work>
auto WithType(AssetKind kind, Work&& work) {
    if (kind == kAssetKind<Model>) return work.template operator()<Model>();
    if (kind == kAssetKind<Mesh>) return work.template operator()<Mesh>();
    if (kind == kAssetKind<Material>) return work.template operator()<Material>();
    if (kind == kAssetKind<Texture>) return work.template operator()<Texture>();
    if (kind == kAssetKind<Environment>) return work.template operator()<Environment>();
    if (kind == kAssetKind<Shader>) return work.template operator()<Shader>();
    XG_ASSERT(kind == kAssetKind<Font>, "the kind is not one of the engine's");
    return work.template operator()<Font>();
}

} // namespace xg::assets
