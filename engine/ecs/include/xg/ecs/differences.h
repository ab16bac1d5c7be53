// For what follows a world and lies outside its snapshots, such as an index: it need not start over after a restore.
#pragma once

#include <xg/ecs/terms.h>

namespace xg::ecs {

/// Add it to an observer's events. A restore then reports, as any other change would, only the components that it adds,
/// removes or gives other stored values, and those of the entities that it moves to another row.
inline constexpr Events kOnlyDifferences{8};

struct OnlyDifferencesTag {};
/// The same, as a term of a query with Changed terms. Such a query must keep no pointer to a component after its run.
using OnlyDifferences = Without<OnlyDifferencesTag>;

} // namespace xg::ecs
