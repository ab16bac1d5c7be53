#include <ecs/internal/archetype.h>

#include <algorithm>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define XG_SSE2
#endif

namespace xg::ecs::internal {
namespace {

/// Jobs that race here all store the same stamp.
void Raise(uint32_t& summary, uint32_t stamp) {
    const std::atomic_ref shared(summary);
    if (Stamps::IsAfter(stamp, shared.load(std::memory_order_relaxed))) shared.store(stamp, std::memory_order_relaxed);
}

} // namespace

void Stamps::Reserve(uint32_t rowCount) {
    const size_t groupCount = (rowCount / (kGroup * kGroup) + 1) * size_t{kGroup};
    if (groupCount <= groups.size()) return;
    groups.resize(groupCount);
    rows.resize(groupCount * kGroup);
    pages.resize((groupCount / kPage + 1) * kGroup);
}

void Stamps::Mark(uint32_t row, uint32_t stamp) {
    std::atomic_ref(rows[row]).store(stamp, std::memory_order_relaxed);
    Raise(groups[row / kGroup], stamp);
    Raise(pages[row / kPage], stamp);
    Raise(latest, stamp);
}

void Stamps::MarkRange(uint32_t first, uint32_t last, uint32_t stamp) {
    if (first == last) return;
    std::fill(rows.data() + first, rows.data() + last, stamp);
    for (uint32_t group = first / kGroup; group <= (last - 1) / kGroup; ++group) Raise(groups[group], stamp);
    for (uint32_t page = first / kPage; page <= (last - 1) / kPage; ++page) Raise(pages[page], stamp);
    Raise(latest, stamp);
}

uint32_t Stamps::MaskAfter(const uint32_t* stamps, uint32_t time) {
#ifdef XG_SSE2
    const auto age = [&](int quarter) {
        const __m128i four = _mm_loadu_si128(reinterpret_cast<const __m128i*>(stamps) + quarter);
        return _mm_sub_epi32(_mm_set1_epi32(static_cast<int>(time)), four);
    };
    // Packing with saturation keeps each age's sign, which is the bit that the mask takes.
    return _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(age(0), age(1)), _mm_packs_epi32(age(2), age(3))));
#else
    uint32_t mask = 0;
    for (uint32_t i = 0; i < kGroup; ++i) mask |= uint32_t{IsAfter(stamps[i], time)} << i;
    return mask;
#endif
}

Archetype::Archetype(Span<Component* const> components) {
    columns.reserve(components.size());
    for (const bool tags : {false, true}) {
        for (Component* component : components) {
            if ((component->type.size == 0) != tags) continue;
            Column& column = columns.emplace_back();
            column.size = component->type.size;
            column.component = component;
            if (tags) column.values.Reserve(1); // so that a tag that is present has an address
            if (component->watchers && !tags) column.stamps = std::make_unique<Stamps>();
            columnByKey.Insert(component->type.key, &column);
        }
        if (!tags) dataColumns = columns;
    }
}

void Archetype::Grow(uint32_t rows) {
    capacity = std::max({rows, capacity * 2, 8u});
    entities.Reserve(capacity * sizeof(Entity));
    for (Column& column : dataColumns) column.Reserve(capacity);
}

} // namespace xg::ecs::internal
