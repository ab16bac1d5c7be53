#pragma once

#include <xg/assets/library.h>
#include <xg/runtime/meshes.h>

namespace xg::runtime {

/// Checks the data, works out what it leaves out, and adds the mesh to the library under this name.
Result<> AddMesh(AssetLibraryRef library, StringView asset, const MeshData& data);

} // namespace xg::runtime
