#pragma once

#include <scene/internal/world_merge.h>

namespace xg::scene {

/// One list of a MergeReport. Past the limit it only counts.
class ReportLines {
public:
    template <class... Arguments>
    void Add(StringView format, const Arguments&... arguments) {
        if (lines.size() >= MergeReport::kMostLines) {
            ++unlisted;
        } else {
            lines.Push(Format(format, arguments...));
        }
    }

    Array<String> Take() {
        if (unlisted > 0) lines.Push(Format("and {} more in the world", std::exchange(unlisted, 0)));
        return std::exchange(lines, {});
    }

private:
    Array<String> lines;
    size_t unlisted = 0;
};

struct Report {
    ReportLines leftOut, taken;
};

} // namespace xg::scene
