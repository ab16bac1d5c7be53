#include "stored_bits.h"

#include <algorithm>

namespace xg::ecs::internal {
namespace {

void MarkStoredBytes(const TypeDesc& type, uint8_t* mask) {
    if (type.kind == Kind::Struct) {
        for (const FieldDesc& field : type.fields)
            if (!field.IsTransient()) MarkStoredBytes(*field.type, mask + field.offset);
    } else if (type.kind == Kind::FixedArray) {
        for (size_t index = 0; index < type.count; ++index)
            MarkStoredBytes(*type.element, mask + index * type.element->size);
    } else {
        std::memset(mask, 0xFF, type.size);
    }
}

void Select(uint8_t* __restrict to, const uint8_t* __restrict from, const uint8_t* __restrict mask,
            const uint8_t* __restrict others, size_t size) {
    for (size_t at = 0; at < size; ++at) to[at] = (from[at] & mask[at]) | (others[at] & ~mask[at]);
}

void SelectInPlace(uint8_t* __restrict to, const uint8_t* __restrict mask, const uint8_t* __restrict others,
                   size_t size) {
    for (size_t at = 0; at < size; ++at) to[at] = (to[at] & mask[at]) | (others[at] & ~mask[at]);
}

} // namespace

StoredBits::StoredBits(const TypeDesc& type) : valueSize(type.size), mask(type.size) {
    constexpr size_t kRun = 1024;
    if (!HasAny(type.flags, TypeFlags::Transient)) MarkStoredBytes(type, mask.data());
    Buffer value;
    value.Reserve(valueSize);
    std::memset(value.Data(), 0, valueSize);
    // With no default constructor, zeros stand for the defaults.
    if (xg_object_construct(&type, value.Data()) != Code::Ok) std::memset(value.Data(), 0, valueSize);
    defaults.assign(value.Data(), value.Data() + valueSize);

    if (std::ranges::count(mask, 0xFF) == std::ssize(mask)) mask.clear();
    for (std::vector<uint8_t>* pattern : {&mask, &defaults}) {
        pattern->resize(pattern->size() * std::max<size_t>(1, kRun / valueSize));
        for (size_t at = valueSize; at < pattern->size(); ++at) (*pattern)[at] = (*pattern)[at - valueSize];
    }
}

bool StoredBits::Differ(const uint8_t* a, const uint8_t* b) const {
    if (std::memcmp(a, b, valueSize) == 0) return false;
    uint8_t differing = IsWhole();
    for (size_t at = 0; at < std::min(valueSize, mask.size()); ++at) differing |= (a[at] ^ b[at]) & mask[at];
    return differing != 0;
}

void StoredBits::Copy(uint8_t* to, const uint8_t* from, size_t size) const {
    if (IsWhole()) {
        std::memcpy(to, from, size);
        return;
    }
    for (size_t at = 0; at < size; at += mask.size())
        Select(to + at, from + at, mask.data(), defaults.data(), std::min(mask.size(), size - at));
}

void StoredBits::ResetRest(uint8_t* values, size_t size) const {
    for (size_t at = 0; !IsWhole() && at < size; at += mask.size())
        SelectInPlace(values + at, mask.data(), defaults.data(), std::min(mask.size(), size - at));
}

void StoredBits::Construct(uint8_t* values, size_t size) const {
    for (size_t at = 0; at < size; at += defaults.size())
        std::memcpy(values + at, defaults.data(), std::min(defaults.size(), size - at));
}

void Overwrite(Archetype& archetype, Column& column, const StoredBits& bits, const uint8_t* values, uint32_t keptRows) {
    const Component* source = column.component->source;
    Column* sourceColumn = source ? archetype.Find(source->type.key) : nullptr;
    const bool isWatched = (column.stamps || sourceColumn) && keptRows > 0;
    if (isWatched && std::memcmp(column.At(0), values, size_t{keptRows} * column.size) != 0) {
        for (uint32_t row = 0; row < keptRows; ++row) {
            if (!bits.Differ(column.At(row), values + size_t{row} * column.size)) continue;
            column.MarkWritten(row);
            if (sourceColumn) sourceColumn->MarkWritten(row);
        }
    }
    bits.Copy(column.At(0), values, size_t{archetype.count} * column.size);
}

} // namespace xg::ecs::internal
