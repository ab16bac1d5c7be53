#include "baking/bake_file.h"

#include <xg/base/byte_reader.h>

#include <algorithm>
#include <cstring>

namespace xg::render::baking {
namespace {

constexpr StringView kBakeMagic = "XGLP";
/// Raise it whenever the same level would bake differently.
constexpr uint32_t kBakeVersion = 1;

template <class T>
void PutValue(Array<uint8_t>& file, const T& value) {
    file.Append(AsBytes(Span<const T>(&value, 1)));
}

template <class T>
void PutList(Array<uint8_t>& file, const std::vector<T>& list) {
    PutValue(file, static_cast<uint32_t>(list.size()));
    file.Append(AsBytes(list));
}

template <class T>
std::vector<T> TakeList(ByteReader& reader) {
    const Bytes bytes = reader.Raw(uint64_t{reader.Fixed<uint32_t>()} * sizeof(T));
    std::vector<T> list(bytes.size() / sizeof(T));
    if (!list.empty()) std::memcpy(static_cast<void*>(list.data()), bytes.data(), bytes.size());
    return list;
}

bool IsWholeBake(const Bake& bake) {
    const size_t count = bake.probes.size();
    if (bake.sourceKeys.size() != bake.strengths.size()) return false;
    if (count == 0)
        return bake.grid.counts == Cell{} && bake.cubes.empty() && bake.cubeTexels.empty() &&
               std::ranges::all_of(bake.shares, [](const auto& shares) { return shares.empty(); });
    uint64_t product = 1;
    for (const int side : bake.grid.counts) {
        if (side < 2 || side > int{Grid::kMaxProbes}) return false;
        product *= static_cast<uint64_t>(side);
    }
    const auto isInGrid = [&](const auto& item) { return item.probe < count; };
    const auto hasCube = [&](const Probe& probe) { return probe.cube >= -1 && probe.cube < float(bake.cubes.size()); };
    return product == count && count <= Grid::kMaxProbes && bake.grid.spacing > 0 && IsFinite(bake.grid.origin) &&
           bake.cubes.size() <= ReflectionCube::kMost &&
           bake.cubeTexels.size() == bake.cubes.size() * ReflectionCube::kHalves &&
           std::ranges::all_of(bake.cubes, isInGrid) && std::ranges::all_of(bake.probes, hasCube) &&
           std::ranges::all_of(bake.shares, [&](const auto& shares) { return std::ranges::all_of(shares, isInGrid); });
}

} // namespace

Array<uint8_t> EncodeBake(const Bake& bake) {
    Array<uint8_t> body;
    PutValue(body, bake.key);
    PutValue(body, bake.texelKey);
    PutValue(body, bake.grid);
    PutList(body, bake.pieceKeys);
    PutList(body, bake.sourceKeys);
    PutList(body, bake.probes);
    PutList(body, bake.cubes);
    PutList(body, bake.cubeTexels);
    PutList(body, bake.strengths);
    for (const std::vector<Share>& shares : bake.shares) PutList(body, shares);

    Array<uint8_t> file(AsBytes(kBakeMagic));
    PutValue(file, kBakeVersion);
    PutValue(file, gpu::ContentKey(body));
    file.Append(body);
    return file;
}

Result<Bake> DecodeBake(Bytes file) {
    ByteReader reader(file);
    if (AsText(reader.Raw(kBakeMagic.size())) != kBakeMagic) return Fail(Code::InvalidData, "it is not baked light");
    if (const auto version = reader.Fixed<uint32_t>(); version != kBakeVersion)
        return Fail(Code::VersionMismatch, "this engine reads version {}, not {}", kBakeVersion, version);
    const auto checksum = reader.Fixed<uint64_t>();
    if (checksum != gpu::ContentKey(reader.Rest())) reader.Invalidate();

    Bake bake;
    bake.key = reader.Fixed<uint64_t>();
    bake.texelKey = reader.Fixed<uint64_t>();
    bake.grid = reader.Fixed<Grid>();
    bake.pieceKeys = TakeList<uint64_t>(reader);
    bake.sourceKeys = TakeList<uint64_t>(reader);
    bake.probes = TakeList<Probe>(reader);
    bake.cubes = TakeList<ReflectionCube>(reader);
    bake.cubeTexels = TakeList<uint16_t>(reader);
    bake.strengths = TakeList<Vec3>(reader);
    while (bake.shares.size() < bake.strengths.size()) bake.shares.push_back(TakeList<Share>(reader));
    if (!reader.Ok() || reader.Remaining() > 0 || !IsWholeBake(bake))
        return Fail(Code::InvalidData, "the file is damaged");
    return bake;
}

} // namespace xg::render::baking
