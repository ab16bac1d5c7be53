// The container that holds everything made from one source file.
#pragma once

#include <xg/assets/kinds.h>
#include <xg/platform/file.h>

#include <memory>
#include <string>
#include <vector>

namespace xg::assets {

/// Never zero, which stands for a file that is missing.
uint64_t HashContents(Bytes contents, uint64_t seed = 0);

struct CookedContents {
    struct Dependency {
        StringView path; ///< relative to the source's folder
        uint64_t hash = 0;
    };
    struct Part {
        StringView name;
        StringView kind;
        uint32_t kindVersion = 1;
        Bytes bytes;
    };

    uint64_t sourceKey = 0;
    std::vector<Dependency> dependencies;
    std::vector<StringView> warnings;
    std::vector<Part> parts;
};

class CookedFile : public CookedContents {
public:
    using Pointer = std::shared_ptr<const CookedFile>;

    static Pointer Make(const CookedContents& contents);
    /// For a kind that loads its source as it is. That is the only part, and all that is stored.
    static Pointer OfSource(Array<uint8_t> source, StringView kind, uint32_t kindVersion);
    /// Maps the file, and checks its version and its checksum.
    static Result<Pointer> Open(StringView path);

    /// Whether these are the first bytes of a cooked file, of any version.
    static bool HasMagic(Bytes start);

    const Part* FindPart(StringView name) const;
    Bytes Stored() const { return stored; }
    uint64_t Checksum() const;
    bool IsSource() const { return isSource; }

private:
    Result<> Parse(uint32_t version);

    MappedFile mapped;
    std::vector<uint8_t> memory;
    Array<uint8_t> source;
    Bytes stored; ///< one of those three
    bool isSource = false;
};

} // namespace xg::assets
