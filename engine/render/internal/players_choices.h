#pragma once

#include <xg/render/renderer.h>

#include <optional>

namespace xg::internal {

/// The player's choice outranks the quality and the game's RenderSettings, and changes neither. Empty leaves it to
/// them.
void OverrideAntiAliasing(RendererId renderer, std::optional<AntiAliasing> method);

} // namespace xg::internal
