// For a language that restores, with its state, the copies that its observers keep.
#pragma once

#include <xg/base/array.h>
#include <xg/ecs/api.h>

/// Appends the entities that had the component at the observer's last poll, by index, if it hears removals. It consumes
/// no event, but the spans from that poll are no longer valid.
XG_API xg::Code xg_ecs_observer_known(xg::ecs::ObserverId observer, xg::Array<xg::Entity>* entities);
