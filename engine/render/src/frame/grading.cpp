#include "frame/grading.h"

#include <cmath>

namespace xg::render {
namespace {

/// It leaves the brightness of white as it is.
Vec3 WhiteAt(float temperature) {
    const float warmth = Clamp(temperature, -1.0f, 1.0f);
    const Vec3 white{std::exp2(0.5f * warmth), 1, std::exp2(-0.8f * warmth)};
    return white / Dot(white, Vec3{0.2126f, 0.7152f, 0.0722f});
}

} // namespace

Grading Grader::Describe(const ColorGrading& wanted, gpu::DeviceRef device, DeviceAssets& assets) {
    Grading grading{{.tint = Rgb(wanted.tint) * WhiteAt(wanted.temperature),
                     .contrast = Clamp(wanted.contrast, 0.0f, 4.0f),
                     .shadows = Rgb(wanted.shadows),
                     .saturation = Clamp(wanted.saturation, 0.0f, 4.0f),
                     .highlights = Rgb(wanted.highlights),
                     .isGraded = 1}};
    // The placeholder of a table that is loading or missing would make nonsense of the picture.
    if (!wanted.table || assets.Get<DeviceTexture>(wanted.table)->state != ResourceState::Ready) return grading;
    const gpu::TextureId table = assets.Picture(wanted.table);
    if (table == gpu::TextureId()) return grading;
    const Result<gpu::TextureDesc> desc = device.Describe(table);
    if (!desc || desc->renderTarget) return grading;

    const uint64_t pixels = uint64_t{desc->width} * desc->height;
    const auto size = static_cast<uint32_t>(std::lround(std::cbrt(static_cast<double>(pixels))));
    if (size < 2 || uint64_t{size} * size * size != pixels || desc->width % size != 0 || desc->height % size != 0) {
        if (refusedTables.insert(wanted.table.id).second)
            LogError("{}: a colour table is N squares of N by N pixels, such as 256x16, and this is {}x{}",
                     wanted.table.Name(), desc->width, desc->height);
        return grading;
    }
    const uint32_t squaresInARow = desc->width / size;
    grading.table = table;
    grading.uniforms.tableSize = float(size);
    grading.uniforms.squaresInARow = float(squaresInARow);
    grading.uniforms.tableStrength = Clamp(wanted.tableStrength, 0.0f, 1.0f);
    return grading;
}

} // namespace xg::render
