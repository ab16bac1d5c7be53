#include "baking/bake_file.h"
#include "fuzz.h"

namespace fuzz {

/// The input is a file's body, so that it gets past the checksum.
void FuzzBakedLight(Bytes input) {
    using namespace render::baking;
    constexpr size_t kBeforeChecksum = 8;
    const Array<uint8_t> empty = EncodeBake({});
    const uint64_t checksum = gpu::ContentKey(input);
    Array<uint8_t> file(Bytes(empty).Slice(0, kBeforeChecksum));
    file.Append(AsBytes(Span<const uint64_t>(&checksum, 1)));
    file.Append(input);
    const Result<Bake> bake = DecodeBake(file);
    if (!bake) return;
    Touch(AsBytes(Span<const Probe>(bake->probes.data(), bake->grid.Size())));
    for (const std::vector<Share>& shares : bake->shares)
        for (const Share& share : shares) Touch(AsBytes(Span<const Probe>(&bake->probes[share.probe], 1)));
}

} // namespace fuzz
