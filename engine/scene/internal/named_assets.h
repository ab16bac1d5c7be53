// Finds the assets that values name at this moment. Transient types and fields are no state, and are passed over.
#pragma once

#include <xg/ecs/api.h>
#include <xg/reflect/pools.h>

namespace xg::scene {

/// It may be given one asset many times.
using AssetVisitor = FunctionRef<void(AssetId asset)>;

void VisitNamedAssets(const TypeDesc& type, const void* value, PoolsId pools, AssetVisitor visit);
/// In every reflected component and resource.
Result<> VisitNamedAssets(ecs::WorldId world, AssetVisitor visit);

} // namespace xg::scene
