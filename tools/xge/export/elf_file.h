#pragma once

#include "binary_bytes.h"

#include <xg/base/array.h>
#include <xg/base/result.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace xg::tool {

/// A 64-bit Linux program or library, with what it takes to move one to another folder. Exporting cannot count on
/// binutils or patchelf, since a Lua game needs no toolchain.
class ElfFile : private BinaryBytes {
public:
    static Result<ElfFile> Read(StringView path);

    /// The libraries that it links to, each by its file name or, seldom, by a path.
    std::vector<std::string> Needed() const;
    /// Where it looks for them, with $ORIGIN resolved.
    std::vector<std::string> SearchFolders() const;

    /// Rewrites the search path in place, so the new one may be no longer. A file with none is left alone.
    Result<> SetSearchPath(StringView searchPath);
    /// Leaves only the file name of a library that it links to by a path.
    void DropFoldersOfNeeded();

    /// A version, such as GLIBC_2.34, that the loader must find in a library, and the symbols that it is for.
    struct VersionNeed {
        uint16_t index;
        std::string version;
        std::vector<std::string> symbols;
    };
    std::vector<VersionNeed> VersionNeeds() const;
    /// Lets its symbols bind to whatever version a system has. False if it is the file's only one, which must stay.
    bool DropVersionNeed(uint16_t index);

    bool HasSections() const;
    /// Only what the loader maps, which leaves out debug information and the symbols that are not exported.
    std::string Stripped() const;

private:
    struct Segment {
        uint32_t type, flags;
        uint64_t offset, address, physicalAddress, fileSize, memorySize, alignment;
    };

    struct LibraryEntry {
        uint16_t format, count;
        uint32_t file, firstVersion, next;
    };
    struct VersionEntry {
        uint32_t hash;
        uint16_t flags, index;
        uint32_t name, next;
    };
    struct LibraryNeed {
        LibraryEntry entry;
        std::vector<VersionEntry> versions;
    };

    /// The file offsets of the values of the dynamic entries of this tag.
    std::vector<uint64_t> PlacesOf(int64_t tag) const;
    /// Each gives zero, or nothing, for what the file lacks.
    uint64_t ValueOf(int64_t tag) const;
    uint64_t OffsetOf(uint64_t address) const;
    std::string StringAt(uint64_t index) const;
    std::vector<LibraryNeed> LibraryNeeds() const;
    /// The numbers of the symbols that the loader looks up.
    std::set<uint32_t> BoundSymbols() const;
    /// The file offsets of the strings that dynamic entries of this tag name.
    std::vector<size_t> StringsOf(int64_t tag) const;
    std::vector<size_t> SearchPathStrings() const;

    std::string path;
    std::vector<Segment> segments;
};

} // namespace xg::tool
