// For a plugin that works something out from a scene ahead of time, and ships it. See docs/plugins.md.
#pragma once

#include <xg/ecs/world.h>

namespace xg {

/// While `xge export` shows a scene to the plugins' scene checks, this is a resource of its world.
struct SceneCooking {
    uint32_t size = sizeof(SceneCooking);
    /// From the project's folder.
    StringView scene;
    FunctionRef<Code(StringView name, Bytes contents)> write;

    /// Null in a check that packs nothing.
    static const SceneCooking* Of(const ecs::World& world) { return world.Find<SceneCooking>(); }

    /// Adds a file to the pack. The name starts with "cooked/", and the game reads it from its project's folder.
    Result<> Write(StringView name, Bytes contents) const { return Check(write(name, contents)); }
};

} // namespace xg
