#pragma once

#include <xg/reflect/annotations.h>

namespace xg::runtime {

/// origin.json, in the data folder of a project that has no name.
XG_STRUCT(unregistered) struct DataOrigin {
    XG_FIELD() uint32_t version = 1;
    /// Where the project lay when it last ran.
    XG_FIELD() String project;
};

} // namespace xg::runtime

#include "data_origin.generated.h"
