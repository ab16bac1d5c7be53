#include "cargo.h"

#include <xg/base/utf8.h>
#include <xg/platform/module.h>
#include <xg/runtime/compressor.h>
#include <xg/runtime/plugin.h>
#include <xg/runtime/source_hashes.h>

#include <algorithm>
#include <map>
#include <string>

namespace xg::rollback {
namespace {

constexpr size_t kMostNamed = 8;

Result<> WithCompressor(FunctionRef<Code(const Compressor&)> work) {
    XG_TRY_ASSIGN(const Module library, Module::Load("zstd"));
    XG_TRY_ASSIGN(const Compressor* compressor, library.Find<Compressor>());
    return Check(work(*compressor));
}

/// Another machine wrote it, and it goes into a log.
String AsOneLine(StringView text) {
    std::string line(TruncateUtf8(text, 300));
    const bool isText = IsUtf8(line);
    std::ranges::replace_if(line, [&](unsigned char byte) { return byte < 0x20 || (byte >= 0x7F && !isText); }, '?');
    return StringView(line);
}

} // namespace

Result<Buffer> PackCargo(uint64_t tick, Bytes bytes) {
    if (bytes.size() > kMaxCargoBytes)
        return Fail(Code::LimitExceeded, "the game's state is over 256 MiB, which is too much to send");
    Array<uint8_t> packed;
    XG_TRY(WithCompressor([&](const Compressor& zstd) { return zstd.compress(bytes, &packed); }));
    return std::move(Writer().Number(tick).Number(bytes.size()).Raw(packed).bytes);
}

Result<Unpacked> UnpackCargo(Bytes packed) {
    ByteReader reader(packed);
    Unpacked unpacked{reader.Number()};
    unpacked.bytes.Resize(reader.CountUpTo(kMaxCargoBytes));
    if (!reader.Ok()) return Fail(Code::InvalidData, "what the other machine sent is damaged");
    XG_TRY(WithCompressor([&](const Compressor& zstd) { return zstd.expand(reader.Rest(), unpacked.bytes); }));
    return unpacked;
}

Result<String> ReadSourceHashes(const Engine& engine) {
    String text;
    if (xg_engine_launch_options(engine.Id())->exported) {
        XG_TRY_ASSIGN(text, ReadTextFile(JoinPath(ParentPath(engine.Folder()), kPackedSourceHashes)));
    } else {
        XG_TRY(xg_catalog_hash_sources(xg_engine_catalog(engine.Id()), {}, &text));
    }
    return text += Format("{:x} the engine's version\n", HashName(xg_version()));
}

String DescribeSourceDifferences(StringView here, StringView inRoom) {
    std::map<std::string_view, std::array<StringView, 2>> hashes;
    for (const size_t side : {0, 1}) {
        for (StringView rest = side == 0 ? here : inRoom; !rest.empty();) {
            const StringView line = rest.Slice(0, rest.Find("\n")), hash = line.Slice(0, line.Find(" "));
            hashes[line.Slice(hash.size() + 1)][side] = hash;
            rest = rest.Slice(line.size() + 1);
        }
    }
    String text;
    size_t count = 0;
    for (const auto& [name, sides] : hashes) {
        if (sides[0] == sides[1] || ++count > kMostNamed) continue;
        const char* how = sides[0].empty() ? "is missing here" : sides[1].empty() ? "is only here" : "differs";
        text += Format("{}{} {}", text.empty() ? "" : ", ", AsOneLine(name), how);
    }
    return count > kMostNamed ? Format("{}, and {} more", text, count - kMostNamed) : text;
}

String DescribeStateDifferences(Bytes here, Bytes ofLead) {
    const Result<Snapshot> own = Snapshot::Decode(here), other = Snapshot::Decode(ofLead);
    if (!own || !other) return {};
    const Result<Array<Difference>> differences = own->Diff(*other, kMostNamed + 1);
    if (!differences) return {};
    String text;
    for (const Difference& difference : Span<const Difference>(*differences).Slice(0, kMostNamed))
        text += Format("\n  {}", AsOneLine(ToString(difference)));
    return text += differences->size() > kMostNamed ? "\n  and more" : "";
}

} // namespace xg::rollback
