#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace xg::runtime {

/// A histogram, so that a game of any length takes the same memory. It is exact to about half a percent.
class FrameTimes {
public:
    void Add(double milliseconds) {
        const double bucket = std::log(std::max(milliseconds, kShortest) / kShortest) / kStep;
        ++counts[std::min(static_cast<size_t>(bucket), counts.size() - 1)];
        ++total;
        longest = std::max(longest, milliseconds);
    }

    /// Zero when there were no frames.
    double Percentile(double share) const {
        uint64_t seen = 0;
        for (size_t bucket = 0; bucket < counts.size() && total > 0; ++bucket)
            if (static_cast<double>(seen += counts[bucket]) >= share * static_cast<double>(total))
                return std::min(kShortest * std::exp((static_cast<double>(bucket) + 0.5) * kStep), longest);
        return 0;
    }

    uint64_t Count() const { return total; }
    double Longest() const { return longest; }

private:
    static constexpr double kShortest = 1e-4, kStep = 0.01;
    std::vector<uint64_t> counts = std::vector<uint64_t>(2200);
    uint64_t total = 0;
    double longest = 0;
};

} // namespace xg::runtime
