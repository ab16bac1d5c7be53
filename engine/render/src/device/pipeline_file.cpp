#include "pipeline_file.h"

#include "content_key.h"

#include <platform/internal/cache_limit.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <algorithm>
#include <cstring>

namespace xg::gpu {
namespace {

/// Followed by the entries, each an EntryHeading and its bytes.
struct FileHeading {
    char magic[4] = {'X', 'G', 'P', 'L'};
    uint32_t version = 1;
    uint64_t checksum = 0; ///< of all that follows
};

struct EntryHeading {
    uint64_t key = 0, size = 0;
    uint32_t kind = 0, idleRuns = 0;
};

constexpr uint32_t kIdleRunsKept = 8;
constexpr size_t kLargestFile = 64 << 20;
constexpr uint64_t kFolderMegabytes = 256;
constexpr StringView kPipelineExtension = ".pipelines";

std::optional<internal::CacheLimit::Entry> DescribePipelineFile(const std::string& path) {
    if (FileExtension(path) != kPipelineExtension || !internal::IsHashName(FileStem(path))) return {};
    const FileInfo info = GetFileInfo(path);
    if (info.kind != FileKind::File) return {};
    return internal::CacheLimit::Entry{info.size, info.modified};
}

bool RemovePipelineFile(const std::string& path) { return static_cast<bool>(RemovePath(path)); }

Result<> WritePipelineFile(StringView path, Bytes contents) {
    const String folder = ParentPath(path);
    const int64_t started = internal::WallClock();
    const uint64_t sizeBefore = GetFileInfo(path).size;
    XG_TRY(CreateFolders(folder));
    XG_TRY(WriteFile(path, contents, WriteMode::Cache));
    const internal::CacheLimit limit{std::string(folder.View()), kFolderMegabytes, DescribePipelineFile,
                                     RemovePipelineFile};
    if (contents.size() > sizeBefore) limit.NoteGrowth(contents.size() - sizeBefore);
    if (limit.IsTrimDue()) limit.Trim(started);
    return {};
}

} // namespace

template <PipelineFile::Kind kKind>
backend::CodeStore PipelineFile::StoreOf() {
    const auto load = [](void* self, uint64_t key) { return static_cast<PipelineFile*>(self)->Load(kKind, key); };
    const auto save = [](void* self, uint64_t key, Bytes bytes) {
        static_cast<PipelineFile*>(self)->Save(kKind, key, bytes);
    };
    return {.self = this, .load = load, .save = save};
}

PipelineFile::PipelineFile(StringView identity)
    : path(xg::Format("{}/pipelines/{:x}{}", GetFolder(KnownFolder::Cache), ContentKey(AsBytes(identity)),
                      kPipelineExtension)),
      code(StoreOf<Kind::Code>()), shaders(StoreOf<Kind::Shader>()) {
    if (GetFileInfo(path).size > kLargestFile) return;
    if (const Result<Array<uint8_t>> contents = ReadFile(path)) Parse(*contents);
}

void PipelineFile::Parse(Bytes contents) {
    FileHeading expected;
    if (contents.size() < sizeof expected) return;
    Bytes rest = contents.Slice(sizeof expected);
    expected.checksum = ContentKey(rest);
    if (std::memcmp(contents.data(), &expected, sizeof expected) != 0) return;
    while (rest.size() >= sizeof(EntryHeading)) {
        EntryHeading heading;
        std::memcpy(&heading, rest.data(), sizeof heading);
        rest = rest.Slice(sizeof heading);
        if (heading.size > rest.size()) return;
        const Bytes bytes = rest.Slice(0, heading.size);
        entries[{Kind{heading.kind}, heading.key}] = {{bytes.begin(), bytes.end()}, heading.idleRuns + 1};
        rest = rest.Slice(heading.size);
    }
}

Bytes PipelineFile::Load(Kind kind, uint64_t key) {
    const std::lock_guard lock(mutex);
    const auto found = entries.find({kind, key});
    if (found == entries.end()) return {};
    found->second.idleRuns = 0;
    if (kind == Kind::Code) ++codeFound;
    return found->second.bytes;
}

void PipelineFile::Save(Kind kind, uint64_t key, Bytes bytes) {
    const std::lock_guard lock(mutex);
    Entry& entry = entries[{kind, key}];
    entry.idleRuns = 0;
    // The key of a recipe or a shader is a hash of it.
    const bool isSame = kind == Kind::Code ? std::ranges::equal(entry.bytes, bytes) : !entry.bytes.empty();
    if (isSame) return;
    entry.bytes.assign(bytes.begin(), bytes.end());
    isChanged = true;
}

std::vector<std::vector<uint8_t>> PipelineFile::Recipes() const {
    const std::lock_guard lock(mutex);
    std::vector<std::vector<uint8_t>> recipes;
    for (const auto& [name, entry] : entries)
        if (name.first == Kind::Recipe) recipes.push_back(entry.bytes);
    return recipes;
}

void PipelineFile::Write() {
    FileHeading heading;
    Array<uint8_t> contents;
    contents.Resize(sizeof heading);
    {
        const std::lock_guard lock(mutex);
        const bool anyIdle = std::ranges::any_of(entries, [](const auto& entry) { return entry.second.idleRuns > 0; });
        if (!std::exchange(isChanged, false) && !anyIdle) return;
        for (const auto& [name, entry] : entries) {
            const EntryHeading start{name.second, entry.bytes.size(), static_cast<uint32_t>(name.first),
                                     entry.idleRuns};
            if (entry.idleRuns > kIdleRunsKept || contents.size() + sizeof start + start.size > kLargestFile) continue;
            contents.Append(AsBytes(Span<const EntryHeading>(&start, 1)));
            contents.Append(Bytes(entry.bytes));
        }
    }
    heading.checksum = ContentKey(Bytes(contents).Slice(sizeof heading));
    std::memcpy(contents.data(), &heading, sizeof heading);
    if (const Result<> written = WritePipelineFile(path, contents); !written)
        LogDebug("pipelines are not kept: {}", written.Message());
}

} // namespace xg::gpu
