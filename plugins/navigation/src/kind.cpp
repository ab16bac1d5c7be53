#include "kind.h"

#include "config_check.h"

namespace xg::navigation {
namespace {

/// Raise it whenever the same level would give other tiles, so that cached ones are built again.
constexpr uint64_t kBuilderVersion = 1;

} // namespace

Kind::Kind(const NavKind& settings, const NavigationConfig& config)
    : name(settings.name), radius(settings.radius), height(settings.height), stepHeight(settings.stepHeight),
      maxSlope(settings.maxSlope), cell(settings.cellSize > 0 ? settings.cellSize : radius / 3),
      radiusCells(static_cast<int>(Ceil(radius / cell - 0.01f))), jumps(settings.jumps),
      hash(HashOf(std::array{radius, height, stepHeight, maxSlope, cell}, kBuilderVersion)) {
    costs.fill(1);
    for (const Array<NavAreaCost>* list : {&config.areas, &settings.areas}) {
        for (const NavAreaCost& area : *list) {
            const size_t number = FindNamed(config.areas, area.name) + 1;
            costs[number] = area.cost;
            blocks[number] = area.blocked;
        }
    }
    for (const float cost : costs) leastCost = Min(leastCost, cost);
}

std::vector<Kind> KindsOf(const NavigationConfig& config) {
    std::vector<Kind> kinds;
    for (const NavKind& settings : config.kinds) kinds.emplace_back(settings, config);
    if (kinds.empty()) kinds.emplace_back(NavKind{}, config);
    return kinds;
}

} // namespace xg::navigation
