#pragma once

#include <xg/base/ids.h>

#include <vector>

namespace xg::scene {

/// A resource, and no part of the state. A renderer does not interpolate a move across which an entity's count rose.
class Jumps {
public:
    uint32_t CountOf(Entity entity) const { return entity.index < counts.size() ? counts[entity.index] : 0; }
    const std::vector<uint32_t>& Counts() const { return counts; }
    void Note(Entity entity) {
        if (entity.index >= counts.size()) counts.resize(size_t{entity.index} + 1);
        ++counts[entity.index];
    }

private:
    std::vector<uint32_t> counts;
};

} // namespace xg::scene
