#pragma once

#include <xg/base/span.h>
#include <xg/math/shapes.h>

#include <vector>

namespace xg::render {

/// Where shadow casters have appeared, changed or gone in the latest frame, for shadow maps that are kept.
class CasterChanges {
public:
    /// Unless `isWanted`, nothing is noted, and everything counts as changed.
    void BeginFrame(bool isWanted) {
        boxes.clear();
        isEverywhere = !isWanted;
        ++frame;
    }
    void Note(const Box& box) {
        constexpr size_t kMostBoxes = 4096;
        boxes.push_back(box);
        isEverywhere |= boxes.size() >= kMostBoxes;
    }
    void NoteEverywhere() { isEverywhere = true; }

    bool IsEverywhere() const { return isEverywhere; }
    Span<const Box> Boxes() const { return boxes; }
    uint64_t Frame() const { return frame; }

private:
    std::vector<Box> boxes;
    uint64_t frame = 0;
    bool isEverywhere = true;
};

} // namespace xg::render
