// Between objects and their lanes.
#include "layout.h"

#include "bytes.h"
#include "reals.h"

#include <xg/base/utf8.h>
#include <xg/math/quaternion.h>
#include <xg/reflect/keyed.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <string_view>

namespace xg::net {
namespace {

template <class T>
const T& As(const void* field) {
    return *static_cast<const T*>(field);
}
template <class T>
T& As(void* field) {
    return *static_cast<T*>(field);
}

int64_t LoadInteger(Kind kind, const void* field, uint32_t size) {
    uint64_t value = 0;
    std::memcpy(&value, field, size);
    const uint32_t spare = kind >= Kind::Int8 && kind <= Kind::Int64 ? 64 - size * 8 : 0;
    return static_cast<int64_t>(value << spare) >> spare;
}

double RealAt(Kind kind, double step, int64_t lane) {
    return step > 0 ? static_cast<double>(lane) * step : kind == Kind::Double ? DoubleAt(lane) : FloatAt(lane);
}

void StoreReal(Kind kind, double value, void* field) {
    if (kind == Kind::Double) As<double>(field) = value;
    if (kind == Kind::Float) As<float>(field) = static_cast<float>(value);
}

Quat RotationAt(double step, const int64_t* lanes) {
    if (step == 0) return {FloatAt(lanes[0]), FloatAt(lanes[1]), FloatAt(lanes[2]), FloatAt(lanes[3])};
    float parts[4];
    double rest = 1;
    for (int part = 0; part < 3; ++part) {
        const double value = static_cast<double>(lanes[part + 1]) * step;
        parts[part + (part >= lanes[0])] = static_cast<float>(value);
        rest -= value * value;
    }
    parts[lanes[0]] = static_cast<float>(std::sqrt(std::max(rest, 0.0)));
    return std::bit_cast<Quat>(parts);
}

int LargestOf(const Quat& rotation) {
    const auto parts = std::bit_cast<std::array<float, 4>>(rotation);
    return static_cast<int>(std::ranges::max_element(parts, {}, [](float part) { return Abs(part); }) - parts.begin());
}

/// What every Array<T> looks like.
struct ArrayFields {
    const void* items;
    size_t count, capacity;
};

/// Leaves out a key that has come before, and an entity that this machine does not have.
bool AdmitKey(const TypeDesc& keyed, const void* entry, std::set<std::string_view>& keys) {
    if (KeyTypeOf(keyed).kind == Kind::Entity && !As<Entity>(entry)) return false;
    return keys.emplace(AsText(KeyBytes(EntryLayoutOf(keyed), entry))).second;
}

} // namespace

int64_t Layout::ReadReal(const Leaf& leaf, double value, uint32_t index) const {
    const Lane& lane = lanes[index];
    if (clampsReals && !std::isfinite(value)) value = 0;
    if (leaf.step > 0) {
        const double steps = std::nearbyint(value / leaf.step);
        return static_cast<int64_t>(std::clamp(steps, static_cast<double>(lane.low), static_cast<double>(lane.high)));
    }
    const int64_t exact = leaf.kind == Kind::Double ? Ordinal(value) : Ordinal(static_cast<float>(value));
    return clampsReals ? std::clamp(exact, lane.low, lane.high) : exact;
}

bool Layout::IsClamped(const Leaf& leaf, double value) const {
    if (!clampsReals) return false;
    if (!std::isfinite(value)) return true;
    const Lane& lane = lanes[leaf.slot];
    if (leaf.step > 0) {
        const double steps = std::nearbyint(value / leaf.step);
        return steps < static_cast<double>(lane.low) || steps > static_cast<double>(lane.high);
    }
    const int64_t exact = leaf.kind == Kind::Double ? Ordinal(value) : Ordinal(static_cast<float>(value));
    return exact < lane.low || exact > lane.high;
}

void Layout::ReadRotation(const Leaf& leaf, const void* field, int64_t* out) const {
    Quat rotation = As<Quat>(field);
    if (leaf.step == 0) {
        for (uint32_t part = 0; part < 4; ++part)
            out[part] = ReadReal(leaf, static_cast<const float*>(field)[part], leaf.slot + part);
        return;
    }
    const float squared = Dot(rotation, rotation);
    if (!(squared > 1e-12f && IsFinite(squared))) rotation = {};
    if (Abs(squared - 1) > 1e-5f) rotation = Normalize(rotation);
    const auto parts = std::bit_cast<std::array<float, 4>>(rotation);
    const int largest = LargestOf(rotation);
    out[0] = largest;
    for (int part = 0; part < 3; ++part) {
        const float value = parts[part + (part >= largest)];
        out[part + 1] = ReadReal(leaf, parts[largest] < 0 ? -value : value, leaf.slot + 1);
    }
    // Rounding a rounded rotation must change nothing, so the part that is left out has to stay the largest.
    for (int rival; (rival = LargestOf(RotationAt(leaf.step, out))) != largest;) {
        int64_t& lane = out[rival + (rival < largest)];
        lane -= lane > 0 ? 1 : -1;
    }
}

void Layout::Read(const void* object, const Context& context, Values& out) const {
    const size_t firstLane = out.lanes.size();
    out.lanes.resize(firstLane + lanes.size());
    for (const Leaf& leaf : leaves) {
        const void* field = static_cast<const uint8_t*>(object) + leaf.offset;
        const auto lane = [&]() -> int64_t& { return out.lanes[firstLane + leaf.slot]; };
        switch (leaf.kind) {
        case Kind::Float:
        case Kind::Double: {
            const double value = leaf.kind == Kind::Float ? As<float>(field) : As<double>(field);
            lane() = ReadReal(leaf, value, leaf.slot);
            if (context.onClamped && IsClamped(leaf, value)) context.onClamped();
            break;
        }
        case Kind::Struct: ReadRotation(leaf, field, &lane()); break;
        case Kind::Entity: lane() = context.idOf && As<Entity>(field) ? context.idOf(As<Entity>(field)) : 0; break;
        case Kind::Asset: out.blobs.emplace_back(xg_asset_id_name(As<AssetId>(field))); break;
        case Kind::String: out.blobs.emplace_back(As<String>(field).View()); break;
        case Kind::Text: {
            size_t length = 0;
            const char* text =
                As<Text>(field).empty() ? "" : xg_pools_read_text(context.pools, As<Text>(field), &length);
            out.blobs.emplace_back(text, length);
            break;
        }
        case Kind::Array: {
            ArrayFields array;
            std::memcpy(&array, field, sizeof array);
            out.blobs.push_back(leaf.items->ReadItems(array.items, array.count, leaf.type->element->size, context));
            break;
        }
        case Kind::List: {
            const auto& list = As<ListId>(field);
            const size_t size = leaf.type->element->size;
            const void* items = list.count ? xg_pools_read_list(context.pools, list, size) : nullptr;
            out.blobs.push_back(leaf.items->ReadItems(items, items ? list.count : 0, size, context));
            break;
        }
        default: {
            const int64_t value = LoadInteger(leaf.kind, field, leaf.type->size);
            lane() = std::clamp(value, lanes[leaf.slot].low, lanes[leaf.slot].high);
            if (lane() != value && context.onClamped) context.onClamped();
        }
        }
    }
}

/// Each item is its lanes and then its blobs. An empty item takes one byte, so that the size bounds the count.
std::string Layout::ReadItems(const void* first, size_t count, size_t size, const Context& context) const {
    std::string blob;
    Values item;
    for (size_t index = 0; index < count; ++index) {
        item.lanes.clear();
        item.blobs.clear();
        Read(static_cast<const uint8_t*>(first) + index * size, context, item);
        for (const int64_t lane : item.lanes) PutNumber(blob, ZigZag(lane));
        for (const std::string& inner : item.blobs) {
            PutNumber(blob, inner.size());
            blob += inner;
        }
        if (leaves.empty()) blob += '\0';
    }
    return blob;
}

bool Layout::ForEachItem(const std::string& blob, FunctionRef<bool(View)> visit) const {
    Values item{std::vector<int64_t>(lanes.size()), std::vector<std::string>(blobCount)};
    for (ByteReader reader{AsBytes(blob)}; reader.Remaining() > 0;) {
        for (int64_t& lane : item.lanes) lane = UnZigZag(reader.Number());
        for (std::string& inner : item.blobs) inner = std::string_view(AsText(reader.Block()));
        if (leaves.empty()) reader.Fixed<uint8_t>();
        if (!reader.Ok() || !visit(item.At())) return false;
    }
    return true;
}

void Layout::WriteItems(const TypeDesc& container, const std::string& blob, const Context& context, void* field) const {
    const TypeDesc& type = *container.element;
    size_t count = 0;
    ForEachItem(blob, [&](View) {
        ++count;
        return true;
    });
    auto* items = static_cast<uint8_t*>(xg_memory_allocate(count * type.size + 1, type.align));
    uint8_t* next = items;
    std::set<std::string_view> keys;
    ForEachItem(blob, [&](View item) {
        xg_object_construct(&type, next);
        Write(item, context, next);
        if (!IsKeyed(container) || AdmitKey(container, next, keys)) {
            next += type.size;
        } else {
            xg_object_destroy(&type, next);
            --count;
        }
        return true;
    });
    if (container.kind == Kind::Array) {
        const ArrayFields array{items, count, count};
        xg_object_copy(&container, field, &array);
    } else {
        As<ListId>(field) = {};
        if (count > 0) xg_pools_append(context.pools, &As<ListId>(field), items, count, type.size);
    }
    for (size_t index = 0; index < count; ++index) xg_object_destroy(&type, items + index * type.size);
    xg_memory_free(items, type.align);
}

bool Layout::IsValid(View values, bool fromClient) const {
    for (size_t index = 0; index < lanes.size(); ++index)
        if (values.lanes[index] < lanes[index].low || values.lanes[index] > lanes[index].high) return false;
    return blobCount == 0 || std::ranges::all_of(leaves, [&](const Leaf& leaf) {
               const auto isValid = [&](View item) { return leaf.items->IsValid(item, fromClient); };
               if (leaf.items) return leaf.items->ForEachItem(values.blobs[leaf.slot], isValid);
               const bool isText = leaf.kind == Kind::String || leaf.kind == Kind::Text;
               return !isText || !fromClient || IsUtf8(values.blobs[leaf.slot]);
           });
}

void Layout::WriteLeaf(const Leaf& leaf, View values, const Context& context, void* field) const {
    const auto lane = [&] { return values.lanes[leaf.slot]; };
    const auto text = [&] { return StringView(values.blobs[leaf.slot]); };
    switch (leaf.kind) {
    case Kind::Float:
    case Kind::Double: return StoreReal(leaf.kind, RealAt(leaf.kind, leaf.step, lane()), field);
    case Kind::Struct: As<Quat>(field) = RotationAt(leaf.step, values.lanes + leaf.slot); break;
    case Kind::Entity:
        As<Entity>(field) = context.entityOf && lane() ? context.entityOf(static_cast<uint32_t>(lane())) : Entity();
        break;
    case Kind::Asset: {
        // A name stays for the life of the process, so a client may not add one.
        const bool isRefused = context.fromClient && text() != xg_asset_id_name(AssetId{HashName(text())});
        As<AssetId>(field) = isRefused ? AssetId() : xg_asset_id_from_name(text());
        break;
    }
    case Kind::String: As<String>(field) = text(); break;
    case Kind::Text:
        As<Text>(field) = {};
        if (!text().empty()) xg_pools_intern(context.pools, text(), &As<Text>(field));
        break;
    case Kind::Array:
    case Kind::List: return leaf.items->WriteItems(*leaf.type, values.blobs[leaf.slot], context, field);
    default: std::memcpy(field, values.lanes + leaf.slot, leaf.type->size);
    }
}

void Layout::Write(View values, const Context& context, void* object) const {
    for (const Leaf& leaf : leaves) WriteLeaf(leaf, values, context, static_cast<uint8_t*>(object) + leaf.offset);
}

void Layout::Blend(View from, View to, float amount, const Context& context, void* object) const {
    for (const Leaf& leaf : leaves) {
        if (!leaf.interpolated) continue;
        void* field = static_cast<uint8_t*>(object) + leaf.offset;
        if (leaf.kind == Kind::Float || leaf.kind == Kind::Double) {
            const auto at = [&](View values) { return RealAt(leaf.kind, leaf.step, values.lanes[leaf.slot]); };
            StoreReal(leaf.kind, std::lerp(at(from), at(to), double{amount}), field);
        } else if (leaf.kind == Kind::Struct && amount > 0) {
            const auto at = [&](View values) { return RotationAt(leaf.step, values.lanes + leaf.slot); };
            As<Quat>(field) = at(from) == at(to) ? at(to) : Slerp(at(from), at(to), amount);
        } else {
            WriteLeaf(leaf, from, context, field);
        }
    }
}

bool Layout::AreEqual(View a, View b) const {
    return std::equal(a.lanes, a.lanes + lanes.size(), b.lanes) && std::equal(a.blobs, a.blobs + blobCount, b.blobs);
}

uint64_t Mix(uint64_t hash, const Values& values) {
    for (const int64_t lane : values.lanes) hash = Mix(hash, static_cast<uint64_t>(lane));
    for (const std::string& blob : values.blobs) hash = Mix(hash, HashName(blob));
    return hash;
}

} // namespace xg::net
