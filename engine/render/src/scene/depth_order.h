// Puts things in order from near to far, in linear time.
#pragma once

#include <xg/math/scalar.h>

#include <utility>
#include <vector>

namespace xg::render {

/// Depths within about 1% of each other keep the order in which they were added.
class DepthOrder {
public:
    struct Item {
        uint32_t key, value;
    };

    /// Rises with depth.
    static uint32_t KeyOf(float depth) {
        const uint32_t bits = BitCast<uint32_t>(depth) >> 16;
        return bits >= 0x8000 ? 0xffff - bits : bits + 0x8000;
    }

    void Clear() { items.clear(); }
    void Add(uint32_t key, uint32_t value) { items.push_back({key, value}); }

    const std::vector<Item>& Sort() {
        constexpr size_t kFew = 24;
        if (items.size() <= kFew) {
            SortByInsertion();
        } else {
            SortByByte(0);
            SortByByte(8);
        }
        return items;
    }

private:
    void SortByInsertion() {
        for (size_t next = 1; next < items.size(); ++next)
            for (size_t at = next; at > 0 && items[at].key < items[at - 1].key; --at)
                std::swap(items[at], items[at - 1]);
    }

    void SortByByte(int shift) {
        uint32_t starts[256] = {}, sum = 0;
        for (const Item& item : items) ++starts[item.key >> shift & 255];
        for (uint32_t& start : starts) sum += std::exchange(start, sum);
        spare.resize(items.size());
        for (const Item& item : items) spare[starts[item.key >> shift & 255]++] = item;
        items.swap(spare);
    }

    std::vector<Item> items, spare;
};

} // namespace xg::render
