// The engine as scripts see it. Lua binds these descriptions as it runs, and C# is generated from them.
#pragma once

#include <xg/reflect/type_desc.h>

namespace xg::runtime {

/// The root's systems, each as a type with methods.
Span<const TypeDesc* const> EngineSystems();

/// A scalar, a maths type, a system, or what their methods take and return. Null when there is none.
const TypeDesc* FindEngineType(StringView name);

} // namespace xg::runtime
