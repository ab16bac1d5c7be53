#include "stored_layout.h"

#include <xg/reflect/type_registry.h>

#include <algorithm>

namespace xg::internal {
namespace {

uint32_t RoundUp(uint32_t offset, uint32_t align) { return (offset + align - 1) / align * align; }

bool Reserves(const TypeDesc& type) { return HasAny(type.flags, TypeFlags::Reserves); }

} // namespace

const StoredLayouts::Layout& StoredLayouts::Of(const TypeDesc& type) {
    if (const auto found = known.find(&type); found != known.end()) return found->second;
    Layout& layout = known[&type];
    layout = {type.size, type.align};
    if (type.kind == Kind::Struct) {
        layout = OfStruct(type);
    } else if (type.kind == Kind::FixedArray) {
        const Layout& element = Of(*type.element);
        if (element.differsFromMemory) layout = {element.size * type.count, element.align, true};
    }
    return layout;
}

StoredLayouts::Layout StoredLayouts::OfStruct(const TypeDesc& type) {
    Layout inMemory{type.size, type.align};
    Layout compact{.differsFromMemory = Reserves(type)};
    for (const FieldDesc& field : type.fields) {
        inMemory.offsets.push_back(field.offset);
        const Layout& part = Of(*field.type);
        compact.offsets.push_back(RoundUp(compact.size, part.align));
        compact.size = compact.offsets.back() + part.size;
        compact.align = std::max(compact.align, part.align);
        compact.differsFromMemory |= part.differsFromMemory;
    }
    compact.size = RoundUp(std::max(compact.size, 1u), compact.align);
    return compact.differsFromMemory ? compact : inMemory;
}

std::vector<StoredRun> StoredLayouts::RunsOf(const TypeDesc& type) {
    std::vector<StoredRun> runs;
    AddRuns(type, 0, 0, runs);
    return runs;
}

void StoredLayouts::AddRuns(const TypeDesc& type, uint32_t inMemory, uint32_t stored, std::vector<StoredRun>& runs) {
    const Layout& layout = Of(type);
    if (!layout.differsFromMemory) {
        const bool continues = !runs.empty() && runs.back().inMemory - runs.back().stored == inMemory - stored;
        if (!continues) runs.push_back({inMemory, stored});
        runs.back().size = stored + type.size - runs.back().stored;
    } else if (type.kind == Kind::FixedArray) {
        const TypeDesc& element = *type.element;
        for (uint32_t index = 0; index < type.count; ++index)
            AddRuns(element, inMemory + index * element.size, stored + index * Of(element).size, runs);
    } else {
        for (size_t index = 0; const FieldDesc& field : type.fields)
            AddRuns(*field.type, inMemory + field.offset, stored + layout.offsets[index++], runs);
    }
}

bool IsGrownFrom(const TypeDesc& later, const TypeDesc& earlier) {
    if (!Reserves(later) || !Reserves(earlier) || later.size != earlier.size) return false;
    const auto isKept = [](const FieldDesc& now, const FieldDesc& before) {
        return now.name == before.name && now.offset == before.offset && xg_type_same(now.type, before.type);
    };
    return std::ranges::equal(later.fields.Slice(0, earlier.fields.size()), earlier.fields, isKept);
}

} // namespace xg::internal
