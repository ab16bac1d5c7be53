#pragma once

#include "job.h"

#include <map>

namespace xg::importer {

/// Reads "MODEL.overrides.json", if there is one: the material files to use in place of a model's own, by name.
std::map<std::string, AssetRef<Material>> ReadMaterialOverrides(const Job& job);

/// The name of a picture file as a texture of colour, or of data.
AssetRef<Texture> PictureRef(StringView path, bool linear);

} // namespace xg::importer
