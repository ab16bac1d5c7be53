// What any stored form of a world needs in order to come back.
#pragma once

#include "../src/snapshot/world_types.h"

#include <xg/reflect/type_registry.h>

namespace xg::ecs::internal {

/// What the world has met, else what the registry has, else a renamed type that the world has met. Or null.
const TypeInfo* FindStoredType(const World& world, TypeRegistryId types, StringView name);

/// The world's resource of this reflected type, which is made if it is missing and has a default constructor.
Result<void*> RequireResource(World& world, const TypeInfo& type);

} // namespace xg::ecs::internal
