#pragma once

#include <xg/reflect/type_registry.h>

namespace xg::internal {

/// Changes whenever the registry gains or loses a type.
uint64_t RevisionOf(TypeRegistryId types);

} // namespace xg::internal
