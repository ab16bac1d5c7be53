// An exported game's C#, on the trimmed CoreCLR that ships in its dotnet folder. No other .NET is looked for.
#pragma once

#include <xg/runtime/script_host.h>

namespace xg::coreclr {

Code CreateShippedHost(const HostContext* context, CodeHost* host);

} // namespace xg::coreclr
