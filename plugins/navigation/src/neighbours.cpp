#include "neighbours.h"

#include <algorithm>
#include <bit>

namespace xg::navigation {
namespace {

/// In the agents' mean radius. An agent sees two cells far.
constexpr float kCellRadii = 5;
/// More than fit in a cell side by side. It keeps a heap of agents in one place from costing the square of their
/// number.
constexpr uint32_t kMostOfCell = 32;

} // namespace

void Neighbours::Offer(uint32_t index, float gap) {
    if (count == kMost && gap >= gaps[kMost - 1]) return;
    if (std::ranges::count(All(), index) > 0) return;
    uint32_t at = count < kMost ? count++ : kMost - 1;
    for (; at > 0 && gaps[at - 1] > gap; --at) {
        indices[at] = indices[at - 1];
        gaps[at] = gaps[at - 1];
    }
    indices[at] = index;
    gaps[at] = gap;
}

DiscGrid::Cell DiscGrid::CellOf(Vec3 point) const {
    return {static_cast<int32_t>(Floor(point.x / cellWidth)), static_cast<int32_t>(Floor(point.z / cellWidth))};
}

uint32_t DiscGrid::BucketOf(Cell cell) const {
    const uint32_t mixed = static_cast<uint32_t>(cell.x) * 73856093u ^ static_cast<uint32_t>(cell.z) * 19349663u;
    return mixed & static_cast<uint32_t>(bucketEnds.size() - 1);
}

void DiscGrid::Fill(Span<const Disc> all) {
    discs = all;
    float sum = 0, widest = 0, count = 0;
    for (const Disc& disc : discs) {
        if (!disc.isSolid) continue;
        sum += disc.radius;
        widest = Max(widest, disc.radius);
        ++count;
    }
    cellWidth = count > 0 ? Max(kCellRadii * sum / count, widest / 4) : 1;

    unsorted.clear();
    for (uint32_t index = 0; index < discs.size(); ++index) {
        const Disc& disc = discs[index];
        if (!disc.isSolid) continue;
        // A giant is in every cell that it covers.
        const float spread = disc.radius > cellWidth / 2 ? disc.radius : 0;
        const Cell first = CellOf(disc.position - Vec3{spread, 0, spread});
        const Cell last = CellOf(disc.position + Vec3{spread, 0, spread});
        for (int32_t z = first.z; z <= last.z; ++z)
            for (int32_t x = first.x; x <= last.x; ++x) unsorted.push_back({{x, z}, index});
    }

    bucketEnds.assign(std::bit_ceil(2 * unsorted.size() + 1), 0);
    for (const Item& item : unsorted) ++bucketEnds[BucketOf(item.cell)];
    uint32_t start = 0;
    for (uint32_t& bucket : bucketEnds) start += std::exchange(bucket, start);
    items.resize(unsorted.size());
    for (const Item& item : unsorted) items[bucketEnds[BucketOf(item.cell)]++] = item;
}

void DiscGrid::Visit(Cell cell, uint32_t index, Neighbours& found) const {
    const Disc& self = discs[index];
    const uint32_t bucket = BucketOf(cell), last = bucketEnds[bucket];
    uint32_t seen = 0;
    for (uint32_t at = bucket == 0 ? 0 : bucketEnds[bucket - 1]; at < last && seen < kMostOfCell; ++at) {
        const Item& item = items[at];
        if (item.cell.x != cell.x || item.cell.z != cell.z || item.disc == index) continue;
        const Disc& other = discs[item.disc];
        const float rise = other.position.y - self.position.y;
        if (rise >= self.height || -rise >= other.height) continue;
        ++seen;
        const float gap = FlatDistance(other.position, self.position) - other.radius - self.radius;
        if (gap < 2 * cellWidth) found.Offer(item.disc, gap);
    }
}

Neighbours DiscGrid::Near(uint32_t index) const {
    const Disc& self = discs[index];
    const Cell home = CellOf(self.position);
    const int32_t rings = 2 + static_cast<int32_t>(self.radius / cellWidth);
    Neighbours found;
    for (int32_t ring = 0; ring <= rings; ++ring) {
        for (int32_t z = -ring; z <= ring; ++z) {
            const int32_t stride = z == -ring || z == ring ? 1 : 2 * ring;
            for (int32_t x = -ring; x <= ring; x += stride) Visit({home.x + x, home.z + z}, index, found);
        }
        const float searched = static_cast<float>(ring) * cellWidth - 2 * self.radius;
        if (found.count == Neighbours::kMost && ring > 0 && found.gaps[Neighbours::kMost - 1] < searched) break;
    }
    return found;
}

} // namespace xg::navigation
