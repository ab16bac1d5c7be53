// Where a type's fields lie in stored data. That is where they lie in memory, unless it has Reserved bytes.
#pragma once

#include <xg/reflect/type_desc.h>

#include <unordered_map>
#include <vector>

namespace xg::internal {

/// Bytes that follow one another both in memory and in the stored form.
struct StoredRun {
    uint32_t inMemory = 0;
    uint32_t stored = 0;
    uint32_t size = 0;
};

/// A struct that has Reserved bytes, or holds one that has, is stored as C would lay out its reflected fields alone.
/// So reserving bytes changes no hash and no file.
class StoredLayouts {
public:
    struct Layout {
        uint32_t size = 0;
        uint32_t align = 1;
        bool differsFromMemory = false;
        std::vector<uint32_t> offsets; ///< of a struct's fields
    };

    const Layout& Of(const TypeDesc& type);
    /// In order. They cover every field.
    std::vector<StoredRun> RunsOf(const TypeDesc& type);

private:
    Layout OfStruct(const TypeDesc& type);
    void AddRuns(const TypeDesc& type, uint32_t inMemory, uint32_t stored, std::vector<StoredRun>& runs);

    std::unordered_map<const TypeDesc*, Layout> known;
};

/// Whether both reserve bytes, and differ only in fields that have taken some of them.
bool IsGrownFrom(const TypeDesc& later, const TypeDesc& earlier);

} // namespace xg::internal
