// What a language needs to offer maps and sets as fields. See docs/scripting.md.
#pragma once

#include <xg/reflect/keyed.h>
#include <xg/runtime/script_host.h>

/// As xg_types_define_map, for the host's types. Inside `declare` only.
XG_API xg::Code xg_host_define_map(xg::HostId host, xg::Kind kind, const xg::TypeDesc* key, const xg::TypeDesc* value,
                                   const xg::TypeDesc** desc);

/// Inside `declare` only, and until the next: calls `work` with the CodeHost's `self` at the start of each tick, before
/// any module runs. A host whose own containers have hidden state resets that there, as a restore would.
XG_API xg::Code xg_host_call_before_ticks(xg::HostId host, xg::Code (*work)(void* self));
