#pragma once

#include "binary_bytes.h"

#include <xg/base/function.h>
#include <xg/base/result.h>

#include <set>
#include <string>
#include <vector>

namespace xg::tool {

/// A Windows program or DLL. Exporting cannot count on MinGW's tools, since Lua and C# games need no cross-compiler.
class PeFile : private BinaryBytes {
public:
    static Result<PeFile> Read(StringView path);
    /// `path` is for messages.
    static Result<PeFile> Parse(StringView contents, StringView path);

    bool IsForX64() const;
    /// An assembly of .NET, which is for any processor.
    bool IsManaged() const;
    bool OpensConsole() const;

    struct Import {
        std::string library;
        /// Those that it asks for by name.
        std::vector<std::string> symbols;
    };
    /// With the libraries that it loads only at the first call.
    Result<std::vector<Import>> Imports() const;
    std::set<std::string> Exports() const;

    /// Drops the symbols and debug sections that GNU's linker leaves. Other files may be signed, and stay as they are.
    void Strip();
    /// Adds a section in place of any resources that it had. `layOut` is given that section's address.
    Result<> SetResources(FunctionRef<std::string(uint32_t address)> layOut);

    const std::string& Contents() const { return bytes; }

private:
    struct Section {
        char name[8];
        uint32_t memorySize, address, fileSize, offset, unused[3], flags;
    };

    bool HasWidePointers() const;
    /// Each gives the file's size for what the file lacks, so that reading there gives zeros.
    uint64_t PlaceOfDirectory(uint32_t index) const;
    uint64_t OffsetOf(uint64_t address) const;
    uint64_t OffsetOfTable(uint32_t directory) const { return OffsetOf(At<uint32_t>(PlaceOfDirectory(directory))); }
    std::string NameAt(uint64_t offset) const;
    /// Writes the table of sections, and the sizes and the checksum that follow from it.
    void UpdateHeaders();

    std::string path;
    uint64_t header = 0, optionalHeader = 0, sectionTable = 0;
    std::vector<Section> sections;
};

} // namespace xg::tool
