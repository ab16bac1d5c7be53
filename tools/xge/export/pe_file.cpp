#include "pe_file.h"

#include <xg/platform/file.h>

#include <algorithm>

namespace xg::tool {
namespace {

constexpr size_t kPlaceOfHeader = 0x3C;
// Offsets in the file's header.
constexpr size_t kMachine = 4, kNumberOfSections = 6, kCoffSymbols = 12, kOptionalHeaderSize = 20, kCoffHeaderSize = 24;
// Offsets in the optional header.
constexpr size_t kMemoryAlignment = 32, kFileAlignment = 36, kImageSize = 56, kHeadersSize = 60, kChecksum = 64;
constexpr size_t kSubsystem = 68;
// The directories, each an address and a size.
constexpr uint32_t kExports = 0, kImports = 1, kResources = 2, kSignature = 4, kDelayedImports = 13, kManaged = 14;

constexpr uint16_t kX64 = 0x8664, kNarrowMagic = 0x10B, kWideMagic = 0x20B, kConsole = 3;
constexpr uint32_t kDiscardable = 0x02000000, kReadOnlyData = 0x40000040;
constexpr size_t kMaxSections = 96, kMaxAlignment = 1 << 16;
/// Longer names are cut here, alike in imports and exports.
constexpr size_t kMaxName = 1024;

/// How each entry of a table of imports is laid out.
struct ImportLayout {
    uint32_t directory, entrySize, name, symbols, otherSymbols;
};
constexpr ImportLayout kImportLayouts[] = {{kImports, 20, 12, 0, 16}, {kDelayedImports, 32, 4, 16, 16}};

uint64_t RoundUp(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

} // namespace

Result<PeFile> PeFile::Read(StringView path) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    return Parse(AsText(file.Contents()), path);
}

Result<PeFile> PeFile::Parse(StringView contents, StringView path) {
    PeFile file;
    file.path = path;
    file.bytes = contents;
    file.header = file.At<uint32_t>(kPlaceOfHeader);
    file.optionalHeader = file.header + kCoffHeaderSize;
    file.sectionTable = file.optionalHeader + file.At<uint16_t>(file.header + kOptionalHeaderSize);

    const auto magic = file.At<uint16_t>(file.optionalHeader);
    const size_t count = file.At<uint16_t>(file.header + kNumberOfSections);
    const auto isAlignment = [&](size_t field) {
        const auto step = file.At<uint32_t>(file.optionalHeader + field);
        return step > 0 && step <= kMaxAlignment;
    };
    bool isWhole = contents.StartsWith("MZ") && contents.Slice(file.header, 4) == StringView("PE\0\0", 4) &&
                   (magic == kNarrowMagic || magic == kWideMagic) && count > 0 && count <= kMaxSections &&
                   file.sectionTable > file.optionalHeader + kSubsystem &&
                   file.sectionTable + count * sizeof(Section) <= contents.size() && isAlignment(kMemoryAlignment) &&
                   isAlignment(kFileAlignment);
    for (size_t index = 0; isWhole && index < count; ++index) {
        const Section& section =
            file.sections.emplace_back(file.At<Section>(file.sectionTable + index * sizeof(Section)));
        isWhole = contents.Slice(section.offset).size() >= section.fileSize;
    }
    if (!isWhole) return Fail(Code::InvalidData, "{} is not a whole Windows program or DLL", path);
    return file;
}

bool PeFile::IsForX64() const { return At<uint16_t>(header + kMachine) == kX64; }
bool PeFile::IsManaged() const { return At<uint32_t>(PlaceOfDirectory(kManaged)) != 0; }
bool PeFile::OpensConsole() const { return At<uint16_t>(optionalHeader + kSubsystem) == kConsole; }
bool PeFile::HasWidePointers() const { return At<uint16_t>(optionalHeader) == kWideMagic; }

uint64_t PeFile::PlaceOfDirectory(uint32_t index) const {
    const uint64_t first = optionalHeader + (HasWidePointers() ? 112 : 96);
    return index < At<uint32_t>(first - 4) ? first + uint64_t{index} * 8 : bytes.size();
}

uint64_t PeFile::OffsetOf(uint64_t address) const {
    for (const Section& section : sections)
        if (address != 0 && address >= section.address && address - section.address < section.fileSize)
            return section.offset + (address - section.address);
    return bytes.size();
}

std::string PeFile::NameAt(uint64_t offset) const {
    const StringView text = StringView(bytes).Slice(offset, kMaxName);
    return {text.begin(), std::ranges::find(text, '\0')};
}

Result<std::vector<PeFile::Import>> PeFile::Imports() const {
    const auto damaged = [&] { return Fail(Code::InvalidData, "{} has a damaged table of imports", path); };
    const size_t pointerSize = HasWidePointers() ? 8 : 4;
    size_t symbolsLeft = bytes.size() / pointerSize; // tables that overlap could otherwise multiply the work
    std::vector<Import> imports;
    for (const ImportLayout& layout : kImportLayouts) {
        for (uint64_t entry = OffsetOfTable(layout.directory); At<uint32_t>(entry + layout.name) != 0;
             entry += layout.entrySize) {
            Import& library = imports.emplace_back();
            library.library = NameAt(OffsetOf(At<uint32_t>(entry + layout.name)));
            if (library.library.empty() || library.library.find_first_of("/\\") != std::string::npos) return damaged();

            const auto symbols = At<uint32_t>(entry + layout.symbols);
            for (uint64_t at = OffsetOf(symbols ? symbols : At<uint32_t>(entry + layout.otherSymbols));;
                 at += pointerSize) {
                const uint64_t symbol = pointerSize == 8 ? At<uint64_t>(at) : At<uint32_t>(at);
                if (symbol == 0) break;
                if (symbolsLeft-- == 0) return damaged();
                const bool isByNumber = symbol >> (pointerSize * 8 - 1);
                if (!isByNumber) library.symbols.push_back(NameAt(OffsetOf(symbol) + sizeof(uint16_t)));
            }
        }
    }
    return imports;
}

std::set<std::string> PeFile::Exports() const {
    constexpr size_t kNameCount = 24, kNames = 32;
    const uint64_t table = OffsetOfTable(kExports), first = OffsetOf(At<uint32_t>(table + kNames));
    const uint64_t end = std::min<uint64_t>(first + uint64_t{At<uint32_t>(table + kNameCount)} * 4, bytes.size());
    std::set<std::string> names;
    for (uint64_t at = first; at < end; at += 4) names.insert(NameAt(OffsetOf(At<uint32_t>(at))));
    return names;
}

void PeFile::Strip() {
    if (At<uint32_t>(header + kCoffSymbols) == 0 || At<uint32_t>(PlaceOfDirectory(kSignature)) != 0) return;
    // A long name, such as .debug_info, is written as a slash and a place in the table of symbols.
    while (sections.size() > 1 && (sections.back().flags & kDiscardable) && sections.back().name[0] == '/') {
        sections.pop_back();
        Put(sectionTable + sections.size() * sizeof(Section), Section{});
    }
    uint64_t end = sectionTable + sections.size() * sizeof(Section);
    for (const Section& section : sections)
        if (section.fileSize > 0) end = std::max(end, uint64_t{section.offset} + section.fileSize);
    bytes.resize(end);
    Put(header + kCoffSymbols, uint64_t{0}); // and their count
    UpdateHeaders();
}

Result<> PeFile::SetResources(FunctionRef<std::string(uint32_t)> layOut) {
    const uint64_t tableEnd = sectionTable + (sections.size() + 1) * sizeof(Section);
    if (tableEnd > At<uint32_t>(optionalHeader + kHeadersSize) || PlaceOfDirectory(kResources) == bytes.size())
        return Fail(Code::Unsupported, "{} has no room for an icon, a version and a manifest", path);

    const auto fileAlignment = At<uint32_t>(optionalHeader + kFileAlignment);
    const auto address = At<uint32_t>(optionalHeader + kImageSize);
    const std::string contents = layOut(address);
    const auto size = static_cast<uint32_t>(contents.size());
    bytes.resize(RoundUp(bytes.size(), fileAlignment));
    sections.push_back({.name = ".rsrc",
                        .memorySize = size,
                        .address = address,
                        .fileSize = static_cast<uint32_t>(RoundUp(size, fileAlignment)),
                        .offset = static_cast<uint32_t>(bytes.size()),
                        .flags = kReadOnlyData});
    bytes += contents;
    bytes.resize(RoundUp(bytes.size(), fileAlignment));
    Put(PlaceOfDirectory(kResources) + 4, size);
    Put(PlaceOfDirectory(kResources), address);
    UpdateHeaders();
    return {};
}

void PeFile::UpdateHeaders() {
    const auto alignment = std::max<uint32_t>(At<uint32_t>(optionalHeader + kMemoryAlignment), 1);
    const uint64_t imageSize = RoundUp(uint64_t{sections.back().address} + sections.back().memorySize, alignment);
    for (size_t index = 0; index < sections.size(); ++index)
        Put(sectionTable + index * sizeof(Section), sections[index]);
    Put(header + kNumberOfSections, static_cast<uint16_t>(sections.size()));
    Put(optionalHeader + kImageSize, static_cast<uint32_t>(imageSize));

    // Windows does not read a program's checksum, but virus scanners distrust a wrong one.
    Put(optionalHeader + kChecksum, uint32_t{0});
    uint32_t sum = 0;
    for (uint64_t at = 0; at < bytes.size(); at += 2) {
        sum += at + 1 < bytes.size() ? At<uint16_t>(at) : At<uint8_t>(at);
        sum = (sum & 0xFFFF) + (sum >> 16);
    }
    Put(optionalHeader + kChecksum, static_cast<uint32_t>(sum + bytes.size()));
}

} // namespace xg::tool
