#include "hosted_system.h"

#include <algorithm>
#include <array>

namespace xg::runtime {
namespace {

/// Lies just before an object, since thunks and deleters are given nothing else.
struct Header {
    const TypeDesc* type;
    HostSystem system;
};

Header& HeaderOf(const void* object) { return static_cast<Header*>(const_cast<void*>(object))[-1]; }
size_t AlignmentOf(const TypeDesc& type) { return std::max<size_t>(type.align, alignof(Header)); }
size_t RoomBefore(const TypeDesc& type) {
    return (sizeof(Header) + AlignmentOf(type) - 1) / AlignmentOf(type) * AlignmentOf(type);
}

XG_NOINLINE Code Call(void* self, uint32_t method, void* const* arguments, void* result) {
    const HostSystem& system = HeaderOf(self).system;
    if (system.call) return system.call(system.self, method, arguments, result);
    return Fail(Code::Unsupported, "this {} has no code for its methods", HeaderOf(self).type->name);
}

template <uint32_t kMethod>
Code Thunk(void* self, void* const* arguments, void* result) {
    return Call(self, kMethod, arguments, result);
}

} // namespace

MethodDesc::Thunk HostedThunk(size_t method) {
    static constexpr auto kThunks = []<uint32_t... kMethod>(std::integer_sequence<uint32_t, kMethod...>) {
        return std::array<MethodDesc::Thunk, kMaxScriptMethods>{Thunk<kMethod>...};
    }(std::make_integer_sequence<uint32_t, kMaxScriptMethods>());
    return kThunks[method];
}

void* NewObject(const TypeDesc& type) {
    auto* memory = static_cast<uint8_t*>(xg_memory_allocate(RoomBefore(type) + type.size, AlignmentOf(type)));
    void* object = memory + RoomBefore(type);
    new (&HeaderOf(object)) Header{&type};
    xg_object_construct(&type, object);
    return object;
}

void DeleteObject(void* object) {
    const auto [type, system] = HeaderOf(object);
    if (system.destroy) system.destroy(system.self);
    xg_object_destroy(type, object);
    xg_memory_free(static_cast<uint8_t*>(object) - RoomBefore(*type), AlignmentOf(*type));
}

SystemTable MakeHostedSystem(const TypeSchema& type, const HostSystem& system) {
    void* fields = NewObject(*type.desc);
    HeaderOf(fields).system = system;
    SystemTable table{.type = type.info, .implementation = type.info, .system = fields, .self = fields};
    table.destroy = DeleteObject;
    table.save = [](const void* self, Array<uint8_t>*) {
        const HostSystem& hosted = HeaderOf(self).system;
        return hosted.store ? hosted.store(hosted.self) : Code::Ok;
    };
    table.load = [](void* self, Bytes) {
        const HostSystem& hosted = HeaderOf(self).system;
        return hosted.load ? hosted.load(hosted.self) : Code::Ok;
    };
    return table;
}

} // namespace xg::runtime
