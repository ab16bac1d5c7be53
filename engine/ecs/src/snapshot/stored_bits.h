// Which bytes of a component a snapshot holds, and what a restore puts in the others.
#pragma once

#include <ecs/internal/archetype.h>
#include <xg/reflect/type_desc.h>

namespace xg::ecs::internal {

class StoredBits {
public:
    explicit StoredBits(const TypeDesc& type);

    /// Whether every byte is stored.
    bool IsWhole() const { return mask.empty(); }
    bool Differ(const uint8_t* a, const uint8_t* b) const;
    /// These two take whole values, and give the bytes that are not stored their defaults.
    void Copy(uint8_t* to, const uint8_t* from, size_t size) const;
    void ResetRest(uint8_t* values, size_t size) const;
    /// Default values.
    void Construct(uint8_t* values, size_t size) const;

private:
    size_t valueSize;
    /// Each repeats for several values, so that applying it vectorises.
    std::vector<uint8_t> mask, defaults;
};

/// Gives a column other values, and marks as written those of its first `keptRows` whose stored fields change.
void Overwrite(Archetype& archetype, Column& column, const StoredBits& bits, const uint8_t* values, uint32_t keptRows);

} // namespace xg::ecs::internal
