#include "file.h"

#include <meshoptimizer.h>

namespace xg::importer::gltf {
namespace {

enum class Mode : uint32_t { Attributes, Triangles, Indices };
enum class Filter : uint32_t { None, Octahedral, Quaternion, Exponential, Color };

/// The library takes these for granted.
bool IsAllowed(Mode mode, Filter filter, size_t stride) {
    if (mode != Mode::Attributes) return filter == Filter::None && (stride == 2 || stride == 4);
    if (filter == Filter::Octahedral || filter == Filter::Color) return stride == 4 || stride == 8;
    if (filter == Filter::Quaternion) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

} // namespace

std::vector<uint8_t> UnpackMeshopt(Job& job, const Json& packing, Bytes packed) {
    const Mode mode{packing["mode"].Choice({"ATTRIBUTES", "TRIANGLES", "INDICES"})};
    const Filter filter{packing["filter"].Choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}, 0)};
    const size_t count = packing["count"].Whole(), stride = packing["byteStride"].Whole();
    if (!IsAllowed(mode, filter, stride)) packing.Reject("a stride of {} does not suit its mode and filter", stride);
    if (mode == Mode::Triangles && count % 3 != 0) packing.Reject("{} indices are not whole triangles", count);
    constexpr size_t kBestRatio = 4096;
    if (count == 0 || count * stride > packed.size() * kBestRatio)
        packing.Reject("{} bytes cannot hold {} items", packed.size(), count);
    job.Spend(count * stride);

    std::vector<uint8_t> bytes(count * stride);
    int (*decode)(void*, size_t, size_t, const uint8_t*, size_t) = meshopt_decodeVertexBuffer;
    if (mode == Mode::Triangles) decode = meshopt_decodeIndexBuffer;
    if (mode == Mode::Indices) decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0)
        packing.Reject("the compressed data is damaged");
    if (filter == Filter::Octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == Filter::Quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == Filter::Exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
    if (filter == Filter::Color) meshopt_decodeFilterColor(bytes.data(), count, stride);
    return bytes;
}

} // namespace xg::importer::gltf
