// Scoped systems whose methods are scripts. To their callers they look like reflected C++ objects.
#pragma once

#include <xg/runtime/script_host.h>

namespace xg::runtime {

/// The thunk of a declared type's method, by its place.
MethodDesc::Thunk HostedThunk(size_t method);

/// Takes the system over, and gives it fields at their defaults.
SystemTable MakeHostedSystem(const TypeSchema& type, const HostSystem& system);

/// A default value that DeleteObject can destroy with no more than its address.
void* NewObject(const TypeDesc& type);
void DeleteObject(void* object);

} // namespace xg::runtime
