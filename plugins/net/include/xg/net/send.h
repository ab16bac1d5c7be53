// RPCs for types that are made at run time, which have no methods to annotate.
#pragma once

#include <xg/net/flags.h>
#include <xg/runtime/script_type.h>

/// `type` is a registered struct whose first field is an Entity, the subject, with the RPC's NetFlags. The other fields
/// are the parameters, and a uint32_t named `caller` is set to the calling player. It arrives as a message to all
/// modules: on this machine, when the engine has no network. LimitExceeded and Io mean that the network has refused the
/// call and logged why, which a script should survive.
XG_API xg::Code xg_net_send(xg::ScriptEngineId scripts, const xg::TypeDesc* type, const void* value);
