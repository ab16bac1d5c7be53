// Values between two others, for clips and tweens.
#pragma once

#include <xg/reflect/type_desc.h>

/// Sets each number in the value to what lies `share` of the way between those of `from` and `to`, which may be shallow
/// copies. Rotations turn the short way, and integers are rounded and kept in their type's range. It looks inside
/// structs and fixed arrays, and leaves all else alone. A share may lie outside 0 to 1.
XG_API void xg_value_blend(const xg::TypeDesc* type, void* value, const void* from, const void* to, float share);
