#include "cooked_file.h"

#include "asset_kinds.h"
#include "byte_stream.h"

#include <platform/internal/mapped_pages.h>
#include <xg/assets/importer.h>

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace xg::assets {
namespace {

constexpr uint32_t kOldestVersion = 1;

struct Header {
    char magic[4] = {'X', 'G', 'A', 'S'};
    uint32_t version = kCookedVersion;
    uint64_t checksum = 0; ///< of everything after the header
};

bool ByName(const CookedContents::Part& a, const CookedContents::Part& b) {
    return std::string_view(a.name) < std::string_view(b.name);
}

Result<> ReadKind(CookedReader& in, uint32_t fileVersion, CookedContents::Part& part) {
    if (fileVersion > 1) {
        in.Text(part.kind);
        in.Value(part.kindVersion);
        return {};
    }
    uint32_t index = 0;
    in.Value(index);
    if (index >= std::size(kEngineKinds)) return Fail(Code::InvalidData, "unknown kind of asset");
    part.kind = kEngineKinds[index].name;
    return {};
}

} // namespace

uint64_t HashContents(Bytes contents, uint64_t seed) {
    return Max<uint64_t>(XXH3_64bits_withSeed(contents.data(), contents.size(), seed), 1);
}

CookedFile::Pointer CookedFile::Make(const CookedContents& contents) {
    size_t estimate = 4096;
    for (const Part& part : contents.parts) estimate += part.bytes.size() + 64;

    ByteWriter out;
    out.bytes.reserve(estimate);
    out.Value(Header{});
    out.Value(contents.sourceKey);
    out.Value(uint64_t{contents.dependencies.size()});
    for (const Dependency& dependency : contents.dependencies) {
        out.Text(dependency.path);
        out.Value(dependency.hash);
    }
    out.Value(uint64_t{contents.warnings.size()});
    for (const StringView warning : contents.warnings) out.Text(warning);
    out.Value(uint64_t{contents.parts.size()});
    for (const Part& part : contents.parts) {
        out.Text(part.name);
        out.Text(part.kind);
        out.Value(part.kindVersion);
        out.Items(part.bytes);
    }
    const Header header{.checksum = HashContents(Bytes(out.bytes).Slice(sizeof(Header)))};
    std::memcpy(out.bytes.data(), &header, sizeof(header));

    auto file = std::make_shared<CookedFile>();
    file->memory = std::move(out.bytes);
    file->stored = file->memory;
    XG_ASSERT(file->Parse(kCookedVersion), "a cooked file does not read back");
    return file;
}

CookedFile::Pointer CookedFile::OfSource(Array<uint8_t> source, StringView kind, uint32_t kindVersion) {
    auto file = std::make_shared<CookedFile>();
    file->source = std::move(source);
    file->stored = file->source;
    file->isSource = true;
    file->parts.push_back({{}, kind, kindVersion, file->stored});
    return file;
}

bool CookedFile::HasMagic(Bytes start) {
    const Header expected;
    return AsText(start).StartsWith(StringView(expected.magic, sizeof(expected.magic)));
}

Result<CookedFile::Pointer> CookedFile::Open(StringView path) {
    auto file = std::make_shared<CookedFile>();
    XG_TRY_ASSIGN(file->mapped, MappedFile::Open(path));
    file->stored = file->mapped.Contents();

    Header header;
    CookedReader in{file->Stored()};
    in.Value(header);
    if (!in.Ok() || !HasMagic(file->Stored())) return Fail(Code::InvalidData, "{}: not a cooked asset file", path);
    if (header.version < kOldestVersion || header.version > kCookedVersion)
        return Fail(Code::VersionMismatch, "{}: cooked as version {}, and this engine reads versions {} to {}", path,
                    header.version, kOldestVersion, kCookedVersion);
    if (header.checksum != HashContents(file->Stored().Slice(sizeof(Header))) || !file->Parse(header.version))
        return Fail(Code::InvalidData, "{}: the cooked file is damaged", path);
    // The checksum has read every page, and most forms of a texture will never be read again.
    for (const Part& part : file->parts)
        if (part.kind == "texture") internal::ReleaseMappedPages(part.bytes);
    return Pointer(std::move(file));
}

uint64_t CookedFile::Checksum() const {
    Header header;
    CookedReader(stored).Value(header);
    return header.checksum;
}

Result<> CookedFile::Parse(uint32_t version) {
    CookedReader in{Stored(), sizeof(Header)};
    in.Value(sourceKey);
    for (uint64_t left = in.Count(); left > 0 && in.Ok(); --left) {
        in.Text(dependencies.emplace_back().path);
        in.Value(dependencies.back().hash);
    }
    for (uint64_t left = in.Count(); left > 0 && in.Ok(); --left) in.Text(warnings.emplace_back());
    for (uint64_t left = in.Count(); left > 0 && in.Ok(); --left) {
        Part& part = parts.emplace_back();
        in.Text(part.name);
        XG_TRY(ReadKind(in, version, part));
        in.Items(part.bytes);
    }
    if (!in.Ok()) return Fail(Code::InvalidData, "cut short");
    std::sort(parts.begin(), parts.end(), ByName);
    return {};
}

const CookedContents::Part* CookedFile::FindPart(StringView name) const {
    const auto found = std::lower_bound(parts.begin(), parts.end(), Part{name}, ByName);
    return found != parts.end() && found->name == name ? &*found : nullptr;
}

} // namespace xg::assets
