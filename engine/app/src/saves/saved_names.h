#pragma once

#include <xg/reflect/annotations.h>

namespace xg::runtime {

/// A name that an Init has given, or a file that a service's state names.
XG_STRUCT(unregistered) struct SavedName {
    /// A Named.
    XG_FIELD() uint8_t kind = 0;
    XG_FIELD() String name;
    XG_FIELD() uint64_t module = 0;
};

} // namespace xg::runtime

#include "saved_names.generated.h"
