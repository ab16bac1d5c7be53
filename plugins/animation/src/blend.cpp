#include <xg/gameplay/blend.h>
#include <xg/math.h>

#include <cmath>
#include <cstring>
#include <limits>

using namespace xg;

namespace {

struct Operands {
    uint8_t* value;
    const uint8_t *from, *to;
    float share;

    Operands At(size_t offset) const { return {value + offset, from + offset, to + offset, share}; }
};

template <class T>
T Between(T from, T to, float share) {
    if constexpr (std::is_same_v<T, Quat>) {
        return Slerp(from, to, share);
    } else if constexpr (std::is_floating_point_v<T>) {
        return Lerp(from, to, share);
    } else {
        using Limits = std::numeric_limits<T>;
        const double nearest = std::round(Lerp(static_cast<double>(from), static_cast<double>(to), share));
        if (nearest >= static_cast<double>(Limits::max())) return Limits::max();
        return nearest > static_cast<double>(Limits::min()) ? static_cast<T>(nearest) : Limits::min();
    }
}

template <class T>
void BlendAs(const Operands& operands) {
    T from;
    T to;
    std::memcpy(&from, operands.from, sizeof(T));
    std::memcpy(&to, operands.to, sizeof(T));
    const T between = Between(from, to, operands.share);
    std::memcpy(operands.value, &between, sizeof(T));
}

void Blend(const TypeDesc& type, const Operands& operands) {
    switch (type.kind) {
    case Kind::Int8: return BlendAs<int8_t>(operands);
    case Kind::Int16: return BlendAs<int16_t>(operands);
    case Kind::Int32: return BlendAs<int32_t>(operands);
    case Kind::Int64: return BlendAs<int64_t>(operands);
    case Kind::UInt8: return BlendAs<uint8_t>(operands);
    case Kind::UInt16: return BlendAs<uint16_t>(operands);
    case Kind::UInt32: return BlendAs<uint32_t>(operands);
    case Kind::UInt64: return BlendAs<uint64_t>(operands);
    case Kind::Float: return BlendAs<float>(operands);
    case Kind::Double: return BlendAs<double>(operands);
    case Kind::FixedArray:
        for (size_t item = 0; item < type.count; ++item) Blend(*type.element, operands.At(item * type.element->size));
        return;
    case Kind::Struct:
        if (type.name == TypeName<Quat>()) return BlendAs<Quat>(operands);
        for (const FieldDesc& field : type.fields)
            if (!field.IsTransient()) Blend(*field.type, operands.At(field.offset));
        return;
    default: return;
    }
}

} // namespace

void xg_value_blend(const TypeDesc* type, void* value, const void* from, const void* to, float share) {
    Blend(*type,
          {static_cast<uint8_t*>(value), static_cast<const uint8_t*>(from), static_cast<const uint8_t*>(to), share});
}
