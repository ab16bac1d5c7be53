// What a compound body, a height field or a 2D polygon needs beyond its BodyRecord.
#pragma once

#include "jolt.h"
#include "records.h"

#include <algorithm>
#include <memory>

namespace xg::physics {

struct Details {
    Array<PartRecord> parts; ///< of a compound body, its own collider included
    AssetRef<Texture> picture;
    uint32_t columns = 0;
    Array<float> heights;
    Array<CornerRecord> corners;

    friend bool operator==(const Details& a, const Details& b) {
        const auto isSamePart = [](const PartRecord& x, const PartRecord& y) {
            return x.entity == y.entity && x.collider == y.collider && x.place == y.place;
        };
        const auto isSameCorner = [](const CornerRecord& x, const CornerRecord& y) {
            return x.part == y.part && x.point == y.point;
        };
        return std::ranges::equal(a.parts, b.parts, isSamePart) && a.picture == b.picture && a.columns == b.columns &&
               std::ranges::equal(a.heights, b.heights) && std::ranges::equal(a.corners, b.corners, isSameCorner);
    }
};

/// Null for most bodies.
using SharedDetails = std::shared_ptr<const Details>;

inline bool AreSame(const SharedDetails& a, const SharedDetails& b) { return a == b || (a && b && *a == *b); }
inline Span<const PartRecord> PartsOf(const SharedDetails& details) {
    return details ? Span<const PartRecord>(details->parts) : Span<const PartRecord>();
}

/// All that a body is made from.
struct Blueprint {
    BodyRecord record;
    SharedDetails details;
};

/// Whether `matches` holds for any asset that the body's shape is made from.
template <class Predicate>
bool AnyAssetOf(const BodyRecord& record, const SharedDetails& details, Predicate matches) {
    const auto isMatch = [&](const Collider& collider) {
        if (collider.shape == Shape::HeightField) return details && details->picture && matches(details->picture.id);
        if (collider.model) return matches(collider.model.id);
        return !IsPrimitive(collider.shape) && matches(collider.mesh.id);
    };
    return isMatch(record.collider) || std::ranges::any_of(PartsOf(details), isMatch, &PartRecord::collider);
}
inline bool UsesAssets(const BodyRecord& record, const SharedDetails& details) {
    return AnyAssetOf(record, details, [](AssetId) { return true; });
}

} // namespace xg::physics
