// Materials that a game makes and changes as it plays. See docs/first-person.md.
#pragma once

#include <xg/assets/material.h>
#include <xg/reflect/annotations.h>

namespace xg {

enum class MaterialsId : uint64_t {};

/// What a material's alpha does: nothing, cut holes, or blend with what is behind.
XG_ENUM(unregistered) enum class Transparency : uint32_t { Opaque, Mask, Blend };

/// What a game can change in a material. Each factor multiplies its texture.
XG_STRUCT(unregistered) struct MaterialValues {
    /// In linear light.
    XG_FIELD() Color baseColor;
    /// From 0, for paint or stone, to 1, for bare metal.
    XG_FIELD() float metallic = 0;
    /// From 0, for a mirror, to 1, for chalk.
    XG_FIELD() float roughness = 0.5f;
    /// The light that it gives off. It may pass 1.
    XG_FIELD() Vec3 emissive;
    /// The strength of the normal map.
    XG_FIELD() float normalScale = 1;
    /// The strength of the occlusion map, from 0 to 1.
    XG_FIELD() float occlusionStrength = 1;
    /// What its alpha does.
    XG_FIELD() Transparency transparency = Transparency::Opaque;
    /// With Mask, what has less alpha than this is not drawn.
    XG_FIELD() float alphaCutoff = 0.5f;
    /// Draws the backs of triangles too.
    XG_FIELD() bool doubleSided = false;
    /// Ignores lights.
    XG_FIELD() bool unlit = false;
    /// Colour and alpha.
    XG_FIELD() AssetRef<Texture> baseColorMap;
    /// Roughness in green, and metallic in blue.
    XG_FIELD() AssetRef<Texture> metallicRoughnessMap;
    /// Normals in tangent space.
    XG_FIELD() AssetRef<Texture> normalMap;
    /// Occlusion in red.
    XG_FIELD() AssetRef<Texture> occlusionMap;
    /// The light that it gives off.
    XG_FIELD() AssetRef<Texture> emissiveMap;
    /// A fragment shader in place of the engine's.
    XG_FIELD() AssetRef<Shader> shader;
    /// The values that such a shader reads.
    XG_FIELD() Vec4 parameters[kMaterialParameterCount];

    friend bool operator==(const MaterialValues&, const MaterialValues&) = default;
    Reserved<64> reserved{};
};

} // namespace xg

XG_API xg::Code xg_materials_make(xg::MaterialsId materials, xg::StringView name, xg::AssetId base,
                                  xg::AssetId* material);
XG_API xg::Code xg_materials_find(xg::MaterialsId materials, xg::StringView name, xg::AssetId* material);
XG_API xg::Code xg_materials_read(xg::MaterialsId materials, xg::AssetId material, xg::MaterialValues* values);
XG_API xg::Code xg_materials_write(xg::MaterialsId materials, xg::AssetId material, const xg::MaterialValues* values);
XG_API xg::Code xg_materials_remove(xg::MaterialsId materials, xg::StringView name);

namespace xg {

/// Materials made during play. They are part of the state, so saves and rewinds hold them with their values.
XG_STRUCT(unregistered) class Materials {
public:
    explicit Materials(MaterialsId materials) : id(materials) {}

    /// Returns "made:NAME", a copy of `base` or else of the default material. Making a name again starts it afresh.
    XG_METHOD() Result<AssetRef<Material>> Make(StringView name, AssetRef<Material> base = {}) {
        AssetRef<Material> material;
        XG_TRY(xg_materials_make(id, name, base.id, &material.id));
        return material;
    }
    /// The material made under this name, or none.
    XG_METHOD() Result<AssetRef<Material>> Find(StringView name) const {
        AssetRef<Material> material;
        XG_TRY(xg_materials_find(id, name, &material.id));
        return material;
    }
    /// Forgets the name. What still uses the material is drawn with the default one.
    XG_METHOD() Result<> Remove(StringView name) { return Check(xg_materials_remove(id, name)); }

    /// A copy of the values of any material. It waits for one that is a file.
    XG_METHOD() Result<MaterialValues> Read(AssetRef<Material> material) const {
        MaterialValues values;
        XG_TRY(xg_materials_read(id, material.id, &values));
        return values;
    }
    /// Changes a material from Make, for everything that uses it. It waits for textures that have not loaded.
    XG_METHOD() Result<> Write(AssetRef<Material> material, const MaterialValues& values) {
        return Check(xg_materials_write(id, material.id, &values));
    }

    /// Changes only the base colour of a material from Make.
    XG_METHOD() Result<> SetColor(AssetRef<Material> material, Color color) {
        XG_TRY_ASSIGN(MaterialValues values, Read(material));
        values.baseColor = color;
        return Write(material, values);
    }
    /// Changes one of the eight values that the material's shader reads. The first is 0.
    XG_METHOD() Result<> SetParameter(AssetRef<Material> material, uint32_t index, Vec4 value) {
        if (index >= kMaterialParameterCount)
            return Fail(Code::InvalidArgument, "there is no material parameter {}: the last is {}", index,
                        kMaterialParameterCount - 1);
        XG_TRY_ASSIGN(MaterialValues values, Read(material));
        values.parameters[index] = value;
        return Write(material, values);
    }

private:
    MaterialsId id;
};

} // namespace xg

#include <xg/runtime/materials.generated.h>
