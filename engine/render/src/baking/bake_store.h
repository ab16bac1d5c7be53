// Bakes on disk: those shipped with a game, and the cache. Each is named by a hash of its level, so none is stale.
#pragma once

#include "baking/bake.h"

namespace xg::render::baking {

/// Whether the sources are near enough to these strengths for the bake's reflections. Bounced light is exact at any.
bool ReflectionsSuit(const Bake& bake, Span<const Vec3> strengths);

std::optional<Bake> FindBake(const Level& level, StringView cookedFolder);
/// The cooked bake that has most in common with the level, if that is most of both. A game has often added to a scene,
/// or moved something in it, by the time that it is first drawn.
std::optional<Bake> FindSimilarBake(const Level& level, StringView cookedFolder);
/// Says in the log what it does.
std::optional<Bake> BakeAndCache(const Level& level, const Workers& workers);

} // namespace xg::render::baking
