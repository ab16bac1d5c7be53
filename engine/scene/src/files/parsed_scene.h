#pragma once

#include "library.h"

#include <scene/internal/loading_steps.h>

namespace xg::scene {

struct ParsedScene {
    String path;
    TypeRegistryId types{};
    uint64_t typesRevision = 0;
    SharedBlueprint blueprint; ///< null after an error
    Problems problems;

    bool IsCurrent() const;
};

} // namespace xg::scene
