// Materials that a game makes and changes as it plays. See docs/materials.md.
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

/// The values that few materials use.
XG_STRUCT(unregistered) struct MaterialExtras {
    /// A vertex shader in place of the engine's.
    XG_FIELD() AssetRef<Shader> vertexShader;
    /// The furthest that it moves a vertex, in metres. With zero, the mesh is never culled.
    XG_FIELD() float vertexReach = 0;
    /// A layer of varnish, from 0 to 1.
    XG_FIELD() float clearCoat = 0;
    /// The roughness of that layer, from 0 to 1.
    XG_FIELD() float clearCoatRoughness = 0;
    /// The share of the light that passes through, as in glass, from 0 to 1.
    XG_FIELD() float transmission = 0;
    /// Of what light passes through. Zero is a thin wall, which does not bend it.
    XG_FIELD() float thickness = 0;
    /// 1.33 for water, and 1.5 for glass.
    XG_FIELD() float refractiveIndex = 1.5f;
    /// How fast red, green and blue fade, for each metre of thickness.
    XG_FIELD() Vec3 absorption;

    friend bool operator==(const MaterialExtras&, const MaterialExtras&) = default;
    Reserved<64> reserved{};
};

} // namespace xg

XG_API xg::Code xg_materials_make(xg::MaterialsId materials, xg::StringView name, xg::AssetId base,
                                  xg::AssetId* material);
XG_API xg::Code xg_materials_find(xg::MaterialsId materials, xg::StringView name, xg::AssetId* material);
XG_API xg::Code xg_materials_read(xg::MaterialsId materials, xg::AssetId material, xg::MaterialValues* values);
XG_API xg::Code xg_materials_write(xg::MaterialsId materials, xg::AssetId material, const xg::MaterialValues* values);
XG_API xg::Code xg_materials_read_extras(xg::MaterialsId materials, xg::AssetId material, xg::MaterialExtras* extras);
XG_API xg::Code xg_materials_write_extras(xg::MaterialsId materials, xg::AssetId material,
                                          const xg::MaterialExtras* extras);
XG_API xg::Code xg_materials_find_parameter(xg::MaterialsId materials, xg::AssetId material, xg::StringView name,
                                            uint32_t* index);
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
    /// The value of a parameter that the material's file names. A single number is its x.
    XG_METHOD() Result<Vec4> NamedParameter(AssetRef<Material> material, StringView name) const {
        uint32_t index = 0;
        XG_TRY(xg_materials_find_parameter(id, material.id, name, &index));
        XG_TRY_ASSIGN(const MaterialValues values, Read(material));
        return values.parameters[index];
    }
    /// Changes a named parameter of a material from Make.
    XG_METHOD() Result<> SetNamedParameter(AssetRef<Material> material, StringView name, Vec4 value) {
        uint32_t index = 0;
        XG_TRY(xg_materials_find_parameter(id, material.id, name, &index));
        return SetParameter(material, index, value);
    }
    /// The same, for a parameter that is one number.
    XG_METHOD() Result<> SetNamedNumber(AssetRef<Material> material, StringView name, float value) {
        return SetNamedParameter(material, name, {value, 0, 0, 0});
    }

    /// A copy of any material's vertex shader, clear coat and transmission.
    XG_METHOD() Result<MaterialExtras> ReadExtras(AssetRef<Material> material) const {
        MaterialExtras extras;
        XG_TRY(xg_materials_read_extras(id, material.id, &extras));
        return extras;
    }
    /// Changes those of a material from Make.
    XG_METHOD() Result<> WriteExtras(AssetRef<Material> material, const MaterialExtras& extras) {
        return Check(xg_materials_write_extras(id, material.id, &extras));
    }

private:
    MaterialsId id;
};

} // namespace xg

#include <xg/runtime/materials.generated.h>
