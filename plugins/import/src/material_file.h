#pragma once

#include "job.h"

#include <map>
#include <set>

namespace xg::importer {

inline constexpr StringView kMissingTexture = "builtin:missing";

/// What "MODEL.overrides.json" says, if there is one.
class ModelOverrides {
public:
    explicit ModelOverrides(const Job& job);

    /// The material file to use in place of the model's own, which has this name and is this part; or else `own`.
    AssetRef<Material> Choose(StringView name, StringView part, AssetRef<Material> own);
    /// Call it after the last Choose.
    void WarnOfUnused() const;

    uint32_t codePage = 0; ///< of names that are not UTF-8; zero if not given

private:
    const Job& job;
    std::map<std::string, AssetRef<Material>> materials;
    std::set<std::string> used;
};

/// The name of a picture file as a texture of colour, or of data.
AssetRef<Texture> PictureRef(StringView path, bool linear);

/// For Material::absorption: of a medium that turns white light this colour over this distance.
Vec3 AbsorptionOf(Vec3 color, float distance);

} // namespace xg::importer
