// The network's form of one reflected value, for use with no world, server or socket.
#pragma once

#include <xg/base/function.h>
#include <xg/net/config.h>
#include <xg/platform/module.h>
#include <xg/reflect/pools.h>

namespace xg {

enum class DeltaCodecId : uint64_t {};

/// What a value's Text, List and Entity fields need. With no mapping, every Entity travels as null.
struct DeltaContext {
    PoolsId pools{};
    FunctionRef<uint32_t(Entity)> idOf; ///< zero for none
    FunctionRef<Entity(uint32_t)> entityOf;
};

struct DeltaCodecTable {
    static constexpr const char* kInterfaceName = "xg.DeltaCodec";
    uint32_t size = sizeof(DeltaCodecTable);
    Code (*create)(const TypeDesc* type, const NetConfig* config, DeltaCodecId* codec) = nullptr;
    void (*destroy)(DeltaCodecId codec) = nullptr;
    Code (*encode)(DeltaCodecId codec, const void* baseline, const void* value, const DeltaContext* context,
                   Array<uint8_t>* bytes) = nullptr;
    Code (*decode)(DeltaCodecId codec, const void* baseline, Bytes bytes, const DeltaContext* context,
                   void* value) = nullptr;
};

/// Carries the Replicated fields of a T. The baseline is a value that both sides have, either as it was given to
/// Encode or as Decode made it; null stands for the type's defaults.
template <class T>
class DeltaCodec {
public:
    DeltaCodec(DeltaCodec&& other) noexcept
        : module(std::move(other.module)), table(other.table), id(std::exchange(other.id, {})) {}
    ~DeltaCodec() {
        if (id != DeltaCodecId()) table->destroy(id);
    }

    /// It reads the config's precision and strings. A type made at run time is a DeltaCodec<void> with its description.
    static Result<DeltaCodec> Create(const NetConfig& config = {}, const TypeDesc* type = DescOf<T>()) {
        DeltaCodec codec;
        XG_TRY_ASSIGN(codec.module, Module::Load("net"));
        XG_TRY_ASSIGN(codec.table, codec.module.template Find<DeltaCodecTable>());
        XG_TRY(codec.table->create(type, &config, &codec.id));
        return codec;
    }

    Result<Array<uint8_t>> Encode(const T* baseline, const T* value, const DeltaContext& context = {}) const {
        Array<uint8_t> bytes;
        XG_TRY(table->encode(id, baseline, value, &context, &bytes));
        return bytes;
    }
    /// Sets every Replicated field and no other. A failure changes nothing.
    Result<> Decode(const T* baseline, Bytes bytes, T* value, const DeltaContext& context = {}) const {
        return Check(table->decode(id, baseline, bytes, &context, value));
    }

private:
    DeltaCodec() = default;

    Module module;
    const DeltaCodecTable* table = nullptr;
    DeltaCodecId id{};
};

} // namespace xg
