// Works out a type's lanes from its description.
#include "layout.h"
#include "reals.h"

#include <xg/net/flags.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/reflect/keyed.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace xg::net {

/// Whether to look for marked fields inside an unmarked field of this type. The engine's types are skipped, so that
/// merely holding a Transform replicates nothing.
static bool IsSearched(const TypeDesc& type) { return type.kind == Kind::Struct && !type.name.StartsWith("xg::"); }

class LayoutBuilder {
public:
    LayoutBuilder(Form wanted, const NetConfig& settings, int nesting = 0)
        : form(wanted), config(settings), depth(nesting) {
        layout.clampsReals = form != Form::Input;
    }

    Result<> AddMarked(const TypeDesc& type, uint32_t offset) {
        const FieldFlags mark = form == Form::Input ? NetFlags::FromOwner : FieldFlags::Replicated;
        for (const FieldDesc& field : type.fields) {
            FieldMeta meta = field.meta;
            if (type.name == "xg::Transform" && field.name == "position") meta.quantum = config.positionStep;
            if (HasAny(meta.flags, mark)) {
                XG_TRY(AddField(field.name, *field.type, offset + field.offset, meta));
            } else if (IsSearched(*field.type)) {
                XG_TRY(AddMarked(*field.type, offset + field.offset));
            }
        }
        return {};
    }

    Result<> AddField(StringView name, const TypeDesc& type, uint32_t offset, const FieldMeta& meta) {
        const auto firstLane = static_cast<uint32_t>(layout.lanes.size()), firstBlob = layout.blobCount;
        Note(HashName(name));
        if (const Result<> added = Add(type, offset, meta); !added)
            return Fail(added.GetCode(), "{}: {}", name, added.Message());
        layout.fields.push_back({firstLane, static_cast<uint32_t>(layout.lanes.size()) - firstLane, firstBlob,
                                 layout.blobCount - firstBlob});
        return {};
    }

    /// Only what is plain data is constructed for its defaults: a module's constructor may do anything.
    Layout Finish(const TypeDesc& type) {
        if (HasAny(type.flags, TypeFlags::Trivial) && (type.construct || type.prototype)) {
            layout.Read(DynamicObject(type).Data(), {}, layout.defaults);
        } else {
            for (const Layout::Lane& lane : layout.lanes)
                layout.defaults.lanes.push_back(std::clamp<int64_t>(0, lane.low, lane.high));
            layout.defaults.blobs.resize(layout.blobCount);
        }
        layout.hash = Mix(layout.hash, layout.defaults);
        return std::move(layout);
    }

private:
    static constexpr int kMaxDepth = 8;
    static constexpr size_t kMaxLeaves = 16384;
    /// Steps are counted in doubles, which hold whole numbers up to this.
    static constexpr double kMostSteps = 0x1p52;

    void Note(uint64_t fact) { layout.hash = Mix(layout.hash, fact); }

    void AddLane(int64_t low, int64_t high, bool packed, bool smooth) {
        const auto bits = std::bit_width(static_cast<uint64_t>(high) - static_cast<uint64_t>(low));
        layout.lanes.push_back({low, high, static_cast<uint8_t>(packed ? bits : 64), smooth});
        Note(Mix(low, high));
    }

    void AddInteger(const TypeDesc& type, const FieldMeta& meta) {
        const int bits = static_cast<int>(type.size) * 8 - (type.kind <= Kind::Int64);
        int64_t high = bits >= 63 ? INT64_MAX : (int64_t{1} << bits) - 1;
        int64_t low = type.kind <= Kind::Int64 || bits == 64 ? -high - 1 : 0;
        const bool hasMost = meta.HasRange() && std::abs(meta.maximum) < kMostSteps;
        // The upper half of a uint64_t is negative in a lane.
        const bool hasLeast = meta.HasRange() && std::abs(meta.minimum) < kMostSteps && (hasMost || bits < 64);
        const bool ranged = hasLeast && hasMost;
        if (hasMost && bits == 64) low = 0;
        if (hasLeast) low = std::clamp(static_cast<int64_t>(std::ceil(meta.minimum)), low, high);
        if (hasMost) high = std::clamp(static_cast<int64_t>(std::floor(meta.maximum)), low, high);
        AddLane(low, high, ranged, !ranged || high - low > 255);
    }

    void AddEnum(const TypeDesc& type) {
        FieldMeta span;
        // Flags and ids hold values that have no name.
        if (!HasAny(type.flags, TypeFlags::Flags) && type.size < 8 && !type.enumerators.empty()) {
            const auto value = [](const Enumerator& item) { return static_cast<int64_t>(item.value); };
            const auto [least, most] = std::ranges::minmax(type.enumerators, {}, value);
            span = {.minimum = static_cast<double>(value(least)), .maximum = static_cast<double>(value(most)) + 0.5};
        }
        for (const Enumerator& item : type.enumerators) Note(Mix(HashName(item.name), item.value));
        AddInteger(*type.element, span);
    }

    void AddReal(Layout::Leaf& leaf, const FieldMeta& meta) {
        const double most = leaf.kind == Kind::Float ? FLT_MAX : DBL_MAX;
        const double low = meta.HasRange() ? std::clamp(meta.minimum, -most, most) : -most;
        const double high = meta.HasRange() ? std::clamp(meta.maximum, -most, most) : most;
        if (form == Form::Rounded && meta.quantum > 0) {
            leaf.step = meta.quantum;
            const auto steps = [&](double end) {
                return std::llround(std::clamp(end / leaf.step, -kMostSteps, kMostSteps));
            };
            AddLane(steps(low), steps(high), (high - low) / leaf.step < UINT32_MAX, true);
        } else if (leaf.kind == Kind::Float) {
            AddLane(Ordinal(static_cast<float>(low)), Ordinal(static_cast<float>(high)), false, true);
        } else {
            AddLane(Ordinal(low), Ordinal(high), false, true);
        }
    }

    void AddRotation(Layout::Leaf& leaf) {
        if (form != Form::Rounded || config.rotationBits == 0) {
            for (int part = 0; part < 4; ++part) AddLane(Ordinal(-FLT_MAX), Ordinal(FLT_MAX), false, true);
            return;
        }
        // One value is left unused, so that zero is exact.
        const int64_t steps = (int64_t{1} << (std::clamp(config.rotationBits, 4u, 20u) - 1)) - 1;
        leaf.step = kSecondLargest / static_cast<double>(steps);
        AddLane(0, 3, true, false);
        for (int part = 0; part < 3; ++part) AddLane(-steps, steps, true, true);
    }

    Result<> AddItems(Layout::Leaf& leaf, const TypeDesc& item, const FieldMeta& meta) {
        if (depth == kMaxDepth) return Fail(Code::LimitExceeded, "arrays nest more than {} deep", kMaxDepth);
        LayoutBuilder inner(form, config, depth + 1);
        if (IsMap(*leaf.type)) { // the range and step are the values'
            const FieldDesc& value = ValueFieldOf(*leaf.type);
            XG_TRY(inner.Add(KeyTypeOf(*leaf.type), 0, {}));
            XG_TRY(inner.Add(*value.type, value.offset, meta));
        } else {
            XG_TRY(inner.Add(item, 0, meta));
        }
        if (IsKeyed(*leaf.type)) Note(static_cast<uint64_t>(leaf.type->flags & KeyedFlags::kAny));
        leaf.items = std::make_shared<Layout>(std::move(inner.layout));
        layout.refersToEntities |= leaf.items->refersToEntities;
        Note(leaf.items->hash);
        return {};
    }

    /// A part takes the range and step of the whole, unless it has its own.
    Result<> AddParts(const TypeDesc& type, uint32_t offset, const FieldMeta& whole) {
        for (const FieldDesc& field : type.fields) {
            if (field.IsTransient()) continue;
            FieldMeta meta = field.meta;
            meta.flags |= whole.flags;
            if (!meta.HasRange()) {
                meta.minimum = whole.minimum;
                meta.maximum = whole.maximum;
            }
            if (meta.quantum == 0) meta.quantum = whole.quantum;
            Note(HashName(field.name));
            XG_TRY(Add(*field.type, offset + field.offset, meta));
        }
        return {};
    }

    Result<> Add(const TypeDesc& type, uint32_t offset, const FieldMeta& meta) {
        if (layout.leaves.size() == kMaxLeaves) return Fail(Code::LimitExceeded, "it has over {} values", kMaxLeaves);
        Layout::Leaf leaf{.kind = type.kind == Kind::Enum ? type.element->kind : type.kind,
                          .offset = offset,
                          .slot = static_cast<uint32_t>(layout.lanes.size()),
                          .interpolated = HasAny(meta.flags, FieldFlags::Interpolated),
                          .type = &type};
        switch (type.kind) {
        case Kind::Bool: AddLane(0, 1, true, false); break;
        case Kind::Enum: AddEnum(type); break;
        case Kind::Float:
        case Kind::Double: AddReal(leaf, meta); break;
        case Kind::Entity:
            AddLane(0, UINT32_MAX, false, false);
            layout.refersToEntities = true;
            break;
        case Kind::Actor: AddLane(INT64_MIN, INT64_MAX, false, false); break;
        case Kind::Array:
        case Kind::List: XG_TRY(AddItems(leaf, *type.element, meta)); [[fallthrough]];
        case Kind::Asset:
        case Kind::String:
        case Kind::Text: leaf.slot = layout.blobCount++; break;
        case Kind::CString:
        case Kind::Json: return Fail(Code::Unsupported, "a const char* or RawJson cannot be sent; use String or Text");
        case Kind::FixedArray:
            for (uint32_t index = 0; index < type.count; ++index)
                XG_TRY(Add(*type.element, offset + index * type.element->size, meta));
            return {};
        case Kind::Struct:
            if (type.name != "xg::Quat") return AddParts(type, offset, meta);
            AddRotation(leaf);
            break;
        default: AddInteger(type, meta);
        }
        Note(Mix(static_cast<uint64_t>(leaf.kind), std::bit_cast<uint64_t>(leaf.step)));
        layout.interpolates |= leaf.interpolated;
        layout.leaves.push_back(std::move(leaf));
        return {};
    }

    Layout layout;
    Form form;
    const NetConfig& config;
    int depth;
};

Result<Layout> Layout::OfFields(const TypeDesc& type, Form form, const NetConfig& config) {
    LayoutBuilder builder(form, config);
    if (const Result<> added = builder.AddMarked(type, 0); !added)
        return Fail(added.GetCode(), "{}.{}", type.name, added.Message());
    return builder.Finish(type);
}

Result<Layout> Layout::OfValue(const TypeDesc& type) {
    const NetConfig config;
    LayoutBuilder builder(Form::Input, config);
    XG_TRY(builder.AddField("a value", type, 0, {}));
    return builder.Finish(type);
}

bool Layout::Marks(const TypeDesc& type, FieldFlags flags) {
    return std::ranges::any_of(type.fields, [&](const FieldDesc& field) {
        return HasAny(field.meta.flags, flags) || (IsSearched(*field.type) && Marks(*field.type, flags));
    });
}

} // namespace xg::net
