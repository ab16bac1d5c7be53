#include "pool_history.h"

#include <algorithm>

namespace xg::internal {

void PoolHistory::Record(uint32_t stamp, Bytes current, const Splice& splice) {
    // Room comes first, so that running out of memory leaves the two lists in step.
    if (changes.size() == changes.capacity()) changes.reserve(changes.size() * 2 + 1);
    const uint8_t* first = current.data() + splice.offset;
    removedBytes.insert(removedBytes.end(), first, first + splice.removed);
    changes.push_back({stamp, static_cast<uint32_t>(splice.offset), static_cast<uint32_t>(splice.removed),
                       static_cast<uint32_t>(splice.inserted.size())});
    ++versionCount;
}

std::vector<PoolHistory::Change>::const_iterator PoolHistory::FindChange(uint32_t stamp) const {
    if (changes.empty()) return changes.end();
    const uint32_t oldest = changes.front().stamp; // stamps rise, and may wrap
    const auto age = [&](const Change& change) -> uint32_t { return change.stamp - oldest; };
    const auto found = std::ranges::lower_bound(changes, stamp - oldest, {}, age);
    return found != changes.end() && found->stamp == stamp ? found : changes.end();
}

PoolHistory::Version PoolHistory::Rebuild(uint32_t stamp, Bytes current) const {
    if (const auto found = kept.find(stamp); found != kept.end()) return {found->second.bytes};
    std::vector<uint8_t> bytes;
    bytes.reserve(current.size() + 1);
    bytes.assign(current.begin(), current.end());
    auto removed = removedBytes.end();
    for (auto change = changes.end(), wanted = FindChange(stamp); change != wanted;) {
        --change;
        removed -= change->removed;
        const auto start = bytes.begin() + change->offset;
        if (change->removed == change->inserted) {
            std::copy_n(removed, change->removed, start);
        } else {
            bytes.insert(bytes.erase(start, start + change->inserted), removed, removed + change->removed);
        }
    }
    bytes.push_back(0);
    return {std::move(bytes)};
}

PoolHistory::Version& PoolHistory::Keep(uint32_t stamp, Bytes current, uint64_t& keptBytes) {
    if (const auto found = kept.find(stamp); found != kept.end()) return found->second;
    Version& version = kept.emplace(stamp, Rebuild(stamp, current)).first->second;
    keptBytes += version.bytes.size();
    return version;
}

size_t PoolHistory::Sweep() {
    changes = std::vector<Change>();
    removedBytes = std::vector<uint8_t>();
    std::erase_if(kept, [](const auto& entry) { return !entry.second.isMarked; });
    size_t size = 0;
    for (auto& [stamp, version] : kept) {
        version.isMarked = false;
        size += version.bytes.size();
    }
    versionCount = kept.size();
    return size;
}

} // namespace xg::internal
