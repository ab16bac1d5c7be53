#include "elf_file.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace xg::tool {
namespace {

// Offsets in the file's header.
constexpr size_t kSegmentTable = 32, kSectionTable = 40, kSegmentCount = 56, kSectionCount = 60, kHeaderSize = 64;
// Types of segment.
constexpr uint32_t kLoad = 1, kDynamic = 2;
// Tags of dynamic entries.
constexpr int64_t kNeeded = 1, kStringTable = 5, kRPath = 15, kRunPath = 29;

template <class T>
void Store(std::string& bytes, size_t offset, const T& value) {
    std::memcpy(bytes.data() + offset, &value, sizeof value);
}

} // namespace

Result<ElfFile> ElfFile::Read(StringView path) {
    XG_TRY_ASSIGN(const Array<uint8_t> contents, ReadFile(path));
    ElfFile file;
    file.path = path;
    file.bytes = AsText(contents);
    bool isWhole = file.bytes.size() >= kHeaderSize && file.bytes.starts_with("\177ELF\2\1");
    for (size_t index = 0; isWhole && index < file.At<uint16_t>(kSegmentCount); ++index) {
        const uint64_t place = file.At<uint64_t>(kSegmentTable) + index * sizeof(Segment);
        const Segment& segment = file.segments.emplace_back(file.At<Segment>(place));
        isWhole = Bytes(contents).Slice(place).size() >= sizeof(Segment) &&
                  Bytes(contents).Slice(segment.offset).size() >= segment.fileSize;
    }
    if (!isWhole) return Fail(Code::InvalidData, "{} is not a whole 64-bit ELF file", path);
    return file;
}

std::vector<uint64_t> ElfFile::PlacesOf(int64_t tag) const {
    const auto dynamic = std::ranges::find(segments, kDynamic, &Segment::type);
    std::vector<uint64_t> places;
    for (uint64_t at = 0; dynamic != segments.end() && at < dynamic->fileSize; at += 16)
        if (At<int64_t>(dynamic->offset + at) == tag) places.push_back(dynamic->offset + at + 8);
    return places;
}

uint64_t ElfFile::ValueOf(int64_t tag) const {
    const std::vector<uint64_t> places = PlacesOf(tag);
    return places.empty() ? 0 : At<uint64_t>(places.front());
}

uint64_t ElfFile::OffsetOf(uint64_t address) const {
    for (const Segment& segment : segments)
        if (address != 0 && segment.type == kLoad && address - segment.address < segment.fileSize)
            return segment.offset + (address - segment.address);
    return 0;
}

std::string ElfFile::StringAt(uint64_t index) const {
    const uint64_t offset = OffsetOf(ValueOf(kStringTable) + index);
    return offset == 0 ? "" : &bytes[offset];
}

std::vector<size_t> ElfFile::StringsOf(int64_t tag) const {
    std::vector<size_t> offsets;
    for (const uint64_t place : PlacesOf(tag))
        if (const uint64_t offset = OffsetOf(ValueOf(kStringTable) + At<uint64_t>(place)); offset != 0)
            offsets.push_back(offset);
    return offsets;
}

std::vector<size_t> ElfFile::SearchPathStrings() const {
    const std::vector<size_t> newer = StringsOf(kRunPath);
    return newer.empty() ? StringsOf(kRPath) : newer;
}

std::vector<std::string> ElfFile::Needed() const {
    std::vector<std::string> names;
    for (const size_t offset : StringsOf(kNeeded)) names.emplace_back(&bytes[offset]);
    return names;
}

std::vector<std::string> ElfFile::SearchFolders() const {
    constexpr StringView kOrigin = "$ORIGIN";
    std::vector<std::string> folders;
    for (const size_t offset : SearchPathStrings()) {
        for (StringView rest = &bytes[offset]; !rest.empty();) {
            const StringView folder = rest.Slice(0, rest.Find(":"));
            rest = rest.Slice(folder.size() + 1);
            if (IsAbsolutePath(folder)) folders.emplace_back(folder);
            if (folder.StartsWith(kOrigin))
                folders.emplace_back(Format("{}{}", ParentPath(path), folder.Slice(kOrigin.size())).View());
        }
    }
    return folders;
}

Result<> ElfFile::SetSearchPath(StringView searchPath) {
    for (const size_t offset : SearchPathStrings()) {
        const size_t room = std::strlen(&bytes[offset]);
        if (searchPath.size() > room)
            return Fail(Code::Unsupported, "{} has no room for the search path {}", path, searchPath);
        bytes.replace(offset, room, std::string(searchPath).append(room - searchPath.size(), '\0'));
    }
    return {};
}

void ElfFile::DropFoldersOfNeeded() {
    for (const size_t offset : StringsOf(kNeeded)) {
        const std::string needed = &bytes[offset], name(FileName(needed));
        if (name != needed) bytes.replace(offset, name.size() + 1, name + '\0');
    }
}

bool ElfFile::HasSections() const { return At<uint64_t>(kSectionTable) != 0; }

std::string ElfFile::Stripped() const {
    const uint64_t table = At<uint64_t>(kSegmentTable);
    std::vector<std::pair<uint64_t, uint64_t>> kept = {{0, kHeaderSize},
                                                       {table, table + segments.size() * sizeof(Segment)}};
    uint64_t page = 4096;
    for (const Segment& segment : segments) {
        if (segment.fileSize > 0) kept.emplace_back(segment.offset, segment.offset + segment.fileSize);
        if (segment.type == kLoad) page = std::max(page, segment.alignment);
    }
    std::ranges::sort(kept);

    // A tool may have added a segment behind the debug information. Gaps shrink by whole pages, so that each segment's
    // offset still matches its address within a page.
    std::string result;
    std::map<uint64_t, uint64_t> droppedBefore = {{0, 0}};
    uint64_t copied = 0;
    for (const auto& [begin, end] : kept) {
        if (begin > copied) {
            result.append((begin - copied) % page, '\0');
            copied = begin;
            droppedBefore[begin] = begin - result.size();
        }
        if (end > copied) result.append(bytes, copied, end - copied);
        copied = std::max(copied, end);
    }

    const auto moved = [&](uint64_t offset) { return offset - std::prev(droppedBefore.upper_bound(offset))->second; };
    for (size_t index = 0; index < segments.size(); ++index) {
        Segment segment = segments[index];
        segment.offset = moved(segment.offset);
        Store(result, moved(table) + index * sizeof(Segment), segment);
    }
    Store(result, kSegmentTable, moved(table));
    Store(result, kSectionTable, uint64_t{0});
    Store(result, kSectionCount, uint32_t{0}); // and the index of their names
    return result;
}

} // namespace xg::tool
