#pragma once

#include <xg/reflect/type_desc.h>

namespace xg::timers {

struct FieldPath {
    const TypeDesc* type = nullptr;
    /// With the present names of its fields.
    String text;
};

/// Follows a path through types alone, and so needs no object. Unlike xg_object_find, it knows former names and says
/// what is wrong.
Result<FieldPath> FollowPath(const TypeDesc& from, StringView path);

} // namespace xg::timers
