// The mistakes in a project's settings that the ranges of its fields do not catch. The linked part includes it too.
#pragma once

#include <xg/navigation/components.h>
#include <xg/physics/components.h>

namespace xg::navigation {

inline constexpr size_t kMaxKinds = 16, kMaxAreas = 62;

/// The position of the first with that name, or the list's size.
template <class Items>
size_t FindNamed(const Items& items, StringView name) {
    size_t index = 0;
    while (index < items.size() && items[index].name.View() != name) ++index;
    return index;
}

inline Result<> CheckAreas(const Array<NavAreaCost>& areas, const Array<NavAreaCost>& known, StringView place) {
    for (size_t index = 0; index < areas.size(); ++index) {
        const NavAreaCost& area = areas[index];
        const auto refuse = [&](StringView cause) {
            return Fail(Code::InvalidData, "{}.areas[{}]: {}", place, index, cause);
        };
        if (area.name.empty()) return refuse("it needs a name");
        if (FindNamed(areas, area.name) != index) return refuse(Format("\"{}\" is listed twice", area.name));
        if (FindNamed(known, area.name) == known.size())
            return refuse(Format("navigation.areas has no \"{}\"", area.name));
        if (!(area.cost >= 0.01f && area.cost <= 1000)) return refuse("a cost is 0.01 to 1000");
    }
    return {};
}

inline Result<> CheckConfig(const NavigationConfig& config) {
    if (config.kinds.size() > kMaxKinds || config.areas.size() > kMaxAreas)
        return Fail(Code::LimitExceeded, "navigation: there can be {} kinds and {} areas", kMaxKinds, kMaxAreas);
    XG_TRY(CheckAreas(config.areas, config.areas, "navigation"));
    for (const uint8_t layer : config.ignoredLayers)
        if (layer >= kPhysicsLayerCount)
            return Fail(Code::InvalidData, "navigation.ignoredLayers: a layer is 0 to 31, not {}", layer);

    for (size_t index = 0; index < config.kinds.size(); ++index) {
        const NavKind& kind = config.kinds[index];
        const String place = Format("navigation.kinds[{}]", index);
        const auto refuse = [&](StringView cause) { return Fail(Code::InvalidData, "{}: {}", place, cause); };
        const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
        if (kind.name.empty() && index > 0) return refuse("it needs a name");
        if (FindNamed(config.kinds, kind.name) != index) return refuse(Format("\"{}\" is listed twice", kind.name));
        if (!within(kind.radius, 0.02f, 50) || !within(kind.height, 0.02f, 200) || !within(kind.maxSlope, 0, 1.4f))
            return refuse("its radius, height or maxSlope is out of range");
        if (!within(kind.stepHeight, 0, kind.height)) return refuse("its stepHeight must be from 0 to its height");
        if (kind.cellSize != 0 && !within(kind.cellSize, kind.radius / 16, kind.radius * 2))
            return refuse("its cellSize must be from a sixteenth of its radius to twice it");
        XG_TRY(CheckAreas(kind.areas, config.areas, place));
    }
    return {};
}

} // namespace xg::navigation
