// Resources whose type is known only at run time.
#pragma once

#include <xg/ecs/api.h>
#include <xg/reflect/type_registry.h>

/// The world's resource of a registered type, which is made on first request.
XG_API xg::Code xg_resource_of_type(xg::ecs::WorldId world, const xg::TypeSchema* type, void** object);
