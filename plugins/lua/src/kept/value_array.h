// Values of one reflected type, side by side, as a snapshot's record wants them.
#pragma once

#include <xg/reflect/type_registry.h>

namespace xg::lua {

/// A record of any other type has just one value, and stores nothing of it.
inline bool HoldsValues(const TypeDesc& type) {
    return !HasAny(type.flags, TypeFlags::Transient) && (type.kind != Kind::Struct || !type.fields.empty());
}

class ValueArray {
public:
    explicit ValueArray(const TypeDesc& of) : type(of) {}
    ValueArray(const ValueArray&) = delete;
    ValueArray& operator=(const ValueArray&) = delete;
    ~ValueArray() {
        for (size_t at = 0; at < count; ++at) xg_object_destroy(&type, At(at));
        if (memory) xg_memory_free(memory, type.align);
    }

    /// Once only.
    Result<> Construct(size_t wanted) {
        memory = xg_memory_allocate(wanted * type.size + 1, type.align);
        for (; count < wanted; ++count) XG_TRY(xg_object_construct(&type, At(count)));
        return {};
    }

    size_t size() const { return count; }
    void* At(size_t at) const { return static_cast<uint8_t*>(memory) + at * type.size; }

private:
    const TypeDesc& type;
    void* memory = nullptr;
    size_t count = 0;
};

} // namespace xg::lua
