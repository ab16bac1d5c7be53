// The versions of other libraries' symbols that an ELF file asks for.
#include "elf_file.h"

#include <algorithm>

namespace xg::tool {
namespace {

// Tags of dynamic entries.
constexpr int64_t kSymbolTable = 6, kRelocations = 7, kRelocationsSize = 8, kCallRelocations = 23,
                  kCallRelocationsSize = 2;
constexpr int64_t kSymbolVersions = 0x6FFFFFF0, kVersionNeeds = 0x6FFFFFFE, kVersionNeedCount = 0x6FFFFFFF;
constexpr size_t kSymbolSize = 24, kRelocationSize = 24;
constexpr uint16_t kAnyVersion = 1, kIndexMask = 0x7FFF;

} // namespace

std::vector<ElfFile::LibraryNeed> ElfFile::LibraryNeeds() const {
    std::vector<LibraryNeed> libraries;
    size_t room = bytes.size() / sizeof(VersionEntry); // so that a damaged chain ends
    for (uint64_t at = OffsetOf(ValueOf(kVersionNeeds)); at != 0 && room > 0; --room) {
        LibraryNeed& library = libraries.emplace_back(LibraryNeed{At<LibraryEntry>(at), {}});
        uint64_t next = at + library.entry.firstVersion;
        for (; library.versions.size() < library.entry.count && room > 1; --room) {
            library.versions.push_back(At<VersionEntry>(next));
            next += library.versions.back().next;
        }
        at = library.entry.next == 0 ? 0 : at + library.entry.next;
    }
    return libraries;
}

std::set<uint32_t> ElfFile::BoundSymbols() const {
    std::set<uint32_t> symbols;
    for (const auto& [table, size] :
         {std::pair(kRelocations, kRelocationsSize), std::pair(kCallRelocations, kCallRelocationsSize)}) {
        const uint64_t start = OffsetOf(ValueOf(table)), length = std::min<uint64_t>(ValueOf(size), bytes.size());
        for (uint64_t at = 0; at < length; at += kRelocationSize) symbols.insert(At<uint32_t>(start + at + 12));
    }
    return symbols;
}

std::vector<ElfFile::VersionNeed> ElfFile::VersionNeeds() const {
    const uint64_t table = OffsetOf(ValueOf(kSymbolTable)), versions = OffsetOf(ValueOf(kSymbolVersions));
    std::map<uint16_t, VersionNeed> needs;
    for (const LibraryNeed& library : LibraryNeeds())
        for (const VersionEntry& version : library.versions)
            needs[version.index] = {version.index, StringAt(version.name), {}};
    for (const uint64_t symbol : BoundSymbols())
        if (const auto need = needs.find(At<uint16_t>(versions + symbol * 2) & kIndexMask); need != needs.end())
            need->second.symbols.push_back(StringAt(At<uint32_t>(table + symbol * kSymbolSize)));
    std::vector<VersionNeed> list;
    list.reserve(needs.size());
    for (auto& [index, need] : needs) list.push_back(std::move(need));
    return list;
}

bool ElfFile::DropVersionNeed(uint16_t index) {
    std::vector<LibraryNeed> libraries = LibraryNeeds();
    for (LibraryNeed& library : libraries)
        std::erase_if(library.versions, [&](const VersionEntry& version) { return version.index == index; });
    std::erase_if(libraries, [](const LibraryNeed& library) { return library.versions.empty(); });
    if (libraries.empty()) return false; // the loader always reads a first entry

    // Linkers write the table in one piece, so the shorter one fits in its place.
    uint64_t at = OffsetOf(ValueOf(kVersionNeeds));
    for (LibraryNeed& library : libraries) {
        const auto size = static_cast<uint32_t>(sizeof(LibraryEntry) + library.versions.size() * sizeof(VersionEntry));
        library.entry.count = static_cast<uint16_t>(library.versions.size());
        library.entry.firstVersion = sizeof(LibraryEntry);
        library.entry.next = &library == &libraries.back() ? 0 : size;
        Put(at, library.entry);
        at += sizeof(LibraryEntry);
        for (VersionEntry& version : library.versions) {
            version.next = &version == &library.versions.back() ? 0 : sizeof(VersionEntry);
            Put(at, version);
            at += sizeof(VersionEntry);
        }
    }
    for (const uint64_t place : PlacesOf(kVersionNeedCount)) Put(place, uint64_t{libraries.size()});

    // The loader sizes its table by the highest index that is left, so no symbol may keep the dropped one.
    const uint64_t versions = OffsetOf(ValueOf(kSymbolVersions));
    for (const uint64_t symbol : BoundSymbols())
        if ((At<uint16_t>(versions + symbol * 2) & kIndexMask) == index) Put(versions + symbol * 2, kAnyVersion);
    return true;
}

} // namespace xg::tool
