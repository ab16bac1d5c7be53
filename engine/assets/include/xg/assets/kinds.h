#pragma once

#include <xg/assets/font.h>
#include <xg/assets/model.h>
#include <xg/base/type_info.h>

namespace xg {

/// A kind of asset: the hash of its C++ type's name. Zero is none. Every library has Model, Mesh, Material, Texture,
/// Environment, Shader and Font, and can be given more.
enum class AssetKind : uint64_t {};

constexpr AssetKind AssetKindOfType(StringView typeName) { return AssetKind{HashName(typeName)}; }

template <class T>
inline constexpr AssetKind kAssetKind = AssetKindOfType(TypeName<T>());

} // namespace xg
