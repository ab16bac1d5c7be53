// OBJ's material libraries. Assimp's reader of them drops a map's scale and offset, and which values were given.
#pragma once

#include "../surface.h"

namespace xg::importer::obj {

/// What a face has when no library describes its material.
Surface PlainSurface(std::string_view name);

/// `path` is the library's own, from the model's folder.
std::vector<Surface> ReadMaterialLibrary(const Job& job, const std::string& path);

} // namespace xg::importer::obj
