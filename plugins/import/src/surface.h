// Materials as OBJ and FBX describe them, with a picture for each quantity, and how they become the engine's.
#pragma once

#include "model_parts.h"
#include "pictures.h"
#include "text.h"

namespace xg::importer {

struct SurfaceMap {
    std::vector<std::string> paths; ///< as the file spells them, the likeliest first; none if there is no map
    Bytes embedded;                 ///< the picture, if the file holds it
    uint32_t uvSet = 0;
    Vec2 offset, scale{1, 1}; ///< with v growing upward
    float rotation = 0;
    bool clampsU = false, clampsV = false;
    bool inverted = false; ///< it holds glossiness, and not roughness

    explicit operator bool() const { return !paths.empty(); }
};

struct Surface {
    std::string name;
    Material factors; ///< with no textures
    SurfaceMap color, opacity, roughness, metalness, occlusion, emission;
    SurfaceMap relief; ///< normals, or heights if it is grey
};

class SurfaceImporter {
public:
    SurfaceImporter(Job& job, ModelOverrides& overrides, NameDecoder& names)
        : job(job), overrides(overrides), names(names) {}

    /// It becomes "#material" and that number.
    ImportedMaterial Import(const Surface& surface, size_t number);
    /// Makes a part of an embedded picture that is not one yet, for the game's own materials.
    void ImportSpare(const SurfaceMap& map);

private:
    std::optional<std::string> Find(const SurfaceMap& map) const;
    Picture Decode(const SurfaceMap& map);
    bool Attempt(const SurfaceMap& map, FunctionRef<void()> work);
    Picture DecodeOrWarn(const SurfaceMap& map);
    AssetRef<Texture> Refer(const SurfaceMap& map, bool linear);
    TextureBinding Bind(const SurfaceMap& map, bool linear);
    TextureBinding BindMade(const SurfaceMap& map, const Picture& picture, StringView part, bool linear);
    void WarnIfApart(const Surface& surface, const SurfaceMap& kept, const SurfaceMap& other);

    void AddColor(const Surface& surface, StringView part, Material& material);
    void AddRelief(const Surface& surface, StringView part, Material& material);
    void AddMetalAndRoughness(const Surface& surface, StringView part, Material& material);

    Job& job;
    ModelOverrides& overrides;
    NameDecoder& names;
    /// By a map's first path.
    std::map<std::string, size_t> imageNumbers;
    std::map<std::pair<std::string, bool>, AssetRef<Texture>> textures;
};

} // namespace xg::importer
