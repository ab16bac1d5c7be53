#pragma once

#include "node.h"

#include <ecs/internal/steps.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {

/// A module's Update, then its steps, then its IsValid.
XG_INLINE Code UpdateModule(Node& node, float dt) {
    XG_ZONE(node.name);
    Code code = node.type.update ? node.type.update(node.instance, dt) : Code::Ok;
    const auto author = [&](StringView) { return Format("the Update of {}", node.Describe()); };
    internal::Steps::End(author);
    for (size_t index = 0; index < node.steps.size() && code == Code::Ok; ++index) {
        code = node.steps[index].run(dt);
        internal::Steps::End(author);
    }
    return code == Code::Ok ? node.CheckValid() : code;
}

} // namespace xg::runtime
