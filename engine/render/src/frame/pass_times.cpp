#include "frame/pass_times.h"

#include <algorithm>

namespace xg::render {

void PassTimes::AddFrame(Span<const gpu::PassTime> times) {
    constexpr size_t kMostNames = 256; // a layer may number its passes by the frame
    ++frames;
    for (const gpu::PassTime& pass : times) {
        const auto named = [&](StringView name) {
            return std::ranges::find_if(totals, [&](const Total& total) { return total.name.View() == name; });
        };
        const StringView name = totals.size() >= kMostNames && named(pass.name) == totals.end() ? "others" : pass.name;
        auto total = named(name);
        if (total == totals.end()) total = totals.insert(total, {name});
        total->milliseconds += pass.milliseconds;
    }
}

Span<const gpu::PassTime> PassTimes::Means() {
    means.clear();
    for (const Total& total : totals) means.push_back({total.name, total.milliseconds / static_cast<double>(frames)});
    return means;
}

} // namespace xg::render
