#pragma once

#include <xg/reflect.h>

namespace native {

// clang-format off
XG_STRUCT() struct Wide {
    XG_FIELD() int32_t base = 1;
    XG_METHOD() int32_t Sixteen(int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int last) const { return base + last; }
    XG_METHOD() int32_t Seventeen(int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int last) const { return base + last; }
};
// clang-format on

} // namespace native

#include "wide.generated.h"
