#include "resources/sky_maps.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace xg::render {
namespace {

constexpr uint32_t kRoughestSize = 4;

/// For values that are not negative. Those too large stay finite, and those too small become zero.
uint16_t ToHalf(float value) {
    if (!(value >= 0x1p-14f)) return 0;
    return static_cast<uint16_t>((BitCast<uint32_t>(Min(value, 65504.0f)) - (112U << 23) + 0xfff) >> 13);
}

struct Cube {
    explicit Cube(uint32_t side) : size(side), texels(size_t{6} * side * side) {}

    Vec3& At(uint32_t face, uint32_t x, uint32_t y) { return texels[(size_t{face} * size + y) * size + x]; }
    const Vec3& At(uint32_t face, uint32_t x, uint32_t y) const { return texels[(size_t{face} * size + y) * size + x]; }

    /// From the centre of a cube of side 2 to a texel's own centre.
    Vec3 Toward(uint32_t face, uint32_t x, uint32_t y) const {
        const float u = (2.0f * float(x) + 1) / float(size) - 1, v = (2.0f * float(y) + 1) / float(size) - 1;
        const Vec3 sides[] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
        return sides[face];
    }

    /// Bilinear within a face.
    Vec3 Sample(Vec3 d) const {
        const Vec3 a = Abs(d);
        const int axis = a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
        const uint32_t face = 2 * axis + (d[axis] < 0);
        const Vec2 sides[] = {{-d.z, -d.y}, {d.z, -d.y}, {d.x, d.z}, {d.x, -d.z}, {d.x, -d.y}, {-d.x, -d.y}};
        const float half = float(size) / 2, last = float(size - 1);
        const Vec2 at = Min(Max(sides[face] * (half / a[axis]) + Vec2{last, last} / 2, Vec2{}), Vec2{last, last});
        const auto x = static_cast<uint32_t>(at.x), y = static_cast<uint32_t>(at.y);
        const uint32_t right = Min(x + 1, size - 1), below = Min(y + 1, size - 1);
        return Lerp(Lerp(At(face, x, y), At(face, right, y), at.x - float(x)),
                    Lerp(At(face, x, below), At(face, right, below), at.x - float(x)), at.y - float(y));
    }

    /// Calls value(unit direction) for each texel.
    template <class Value>
    void Fill(const Executor& executor, const Value& value) {
        executor.Run(6, [&](uint32_t face) {
            for (uint32_t y = 0; y < size; ++y)
                for (uint32_t x = 0; x < size; ++x) At(face, x, y) = value(Normalize(Toward(face, x, y)));
        });
    }

    Cube Halved() const {
        Cube half(size / 2);
        for (uint32_t face = 0; face < 6; ++face)
            for (uint32_t y = 0; y < size; ++y)
                for (uint32_t x = 0; x < size; ++x) half.At(face, x / 2, y / 2) += At(face, x, y) / 4;
        return half;
    }

    uint32_t size;
    std::vector<Vec3> texels;
};

/// One of `count` well-spread microfacet normals about +Z, as GGX distributes them.
Vec3 Microfacet(uint32_t index, uint32_t count, float alpha) {
    constexpr float kGoldenAngle = 2.39996323f;
    const float share = (float(index) + 0.5f) / float(count);
    const float cosine = Sqrt((1 - share) / (1 + (alpha * alpha - 1) * share)), sine = Sqrt(1 - cosine * cosine);
    const SineCosine turn = SinCos(float(index) * kGoldenAngle);
    return {sine * turn.cosine, sine * turn.sine, cosine};
}

/// Each sample reads the mip whose texels are as large as the part of the lobe that it stands for.
Cube Convolve(Span<const Cube> chain, uint32_t size, const Executor& executor) {
    struct Tap {
        Vec3 direction;
        const Cube* source;
    };
    const float alpha = float(kRoughestSize) / float(size), alpha2 = alpha * alpha;
    const uint32_t count = Clamp(2048 / size, 12U, 256U);
    std::vector<Tap> taps;
    float total = 0;
    for (uint32_t index = 0; index < count; ++index) {
        const Vec3 half = Microfacet(index, count, alpha), direction = half * (2 * half.z) - Vec3{0, 0, 1};
        if (direction.z <= 0) continue;
        const float spread = half.z * half.z * (alpha2 - 1) + 1;
        const float solidAngle = 4 * kPi * spread * spread / (alpha2 * float(count));
        const Cube* source = chain.begin();
        while (source + 1 < chain.end() && 4 * kPi / float(source->texels.size()) < solidAngle) ++source;
        taps.push_back({direction, source});
        total += direction.z;
    }

    Cube filtered(size);
    filtered.Fill(executor, [&](Vec3 normal) {
        const Vec3 across = Normalize(Cross(Abs(normal.y) < 0.999f ? Vec3{0, 1, 0} : Vec3{1, 0, 0}, normal));
        const Vec3 along = Cross(normal, across);
        Vec3 sum;
        for (const auto& [d, source] : taps) sum += source->Sample(across * d.x + along * d.y + normal * d.z) * d.z;
        return sum / total;
    });
    return filtered;
}

/// Spherical harmonics, each scaled by its norm and by its share of a cosine lobe.
void ProjectDiffuse(const Cube& cube, Vec3 (&diffuse)[9]) {
    constexpr float kScales[] = {1, 2, 2, 2, 3.75f, 3.75f, 0.3125f, 3.75f, 0.9375f};
    float total = 0;
    for (uint32_t index = 0; index < cube.texels.size(); ++index) {
        const Vec3 toward =
            cube.Toward(index / cube.size / cube.size, index % cube.size, index / cube.size % cube.size);
        const float length = Length(toward), solidAngle = 1 / (length * length * length);
        const auto [x, y, z] = toward / length;
        const float basis[] = {1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
        for (int term = 0; term < 9; ++term) diffuse[term] += cube.texels[index] * (basis[term] * solidAngle);
        total += solidAngle;
    }
    for (int term = 0; term < 9; ++term) diffuse[term] *= kScales[term] / total;
}

SkyMaps Filter(gpu::DeviceRef device, Cube sharp, const Executor& executor) {
    std::vector<Cube> chain;
    chain.push_back(std::move(sharp));
    while (chain.back().size > kRoughestSize) chain.push_back(chain.back().Halved());

    SkyMaps maps{.lastMip = static_cast<uint32_t>(chain.size() - 1)};
    ProjectDiffuse(chain[maps.lastMip - Min(maps.lastMip, 3U)], maps.diffuse);
    std::vector<uint16_t> halves;
    halves.reserve(chain[0].texels.size() * 6);
    const auto append = [&](const Cube& mip) {
        for (const Vec3 texel : mip.texels)
            for (const float channel : {texel.x, texel.y, texel.z, 1.0f}) halves.push_back(ToHalf(channel));
    };
    append(chain[0]);
    for (size_t mip = 1; mip < chain.size(); ++mip) append(Convolve(chain, chain[mip].size, executor));
    maps.reflections = MakeTexture(device, {.format = gpu::Format::Rgba16F,
                                            .width = chain[0].size,
                                            .height = chain[0].size,
                                            .kind = gpu::TextureKind::Cube,
                                            .mips = maps.lastMip + 1,
                                            .data = AsBytes(halves),
                                            .name = "sky"});
    return maps;
}

/// Integrates over visible normals, which converges fast even at grazing angles.
Vec2 Reflectance(float facing, float alpha, Span<const Vec3> points) {
    const Vec3 toEye{Sqrt(1 - facing * facing), 0, facing};
    const Vec3 stretched = Normalize(Vec3{toEye.x * alpha, 0, toEye.z});
    const auto root = [alpha](float cosine) { return Sqrt(cosine * cosine * (1 - alpha * alpha) + alpha * alpha); };
    Vec2 sum;
    for (const Vec3 point : points) {
        const float z = (1 - point.z) * (1 + stretched.z) - stretched.z, radius = Sqrt(Max(1 - z * z, 0.0f));
        const Vec3 onCap = Vec3{point.x * radius, point.y * radius, z} + stretched;
        const Vec3 half = Normalize(Vec3{onCap.x * alpha, onCap.y * alpha, onCap.z});
        const float cosine = Dot(toEye, half), lit = 2 * cosine * half.z - facing;
        if (lit <= 0) continue;
        const float unshadowed = lit * (facing + root(facing)) / (lit * root(facing) + facing * root(lit));
        const float away = 1 - cosine, fresnel = away * away * away * away * away;
        sum += Vec2{1 - fresnel, fresnel} * unshadowed;
    }
    return sum / float(points.size());
}

} // namespace

Vec3 SampleEquirectangular(const Environment& environment, Vec3 d) {
    const uint32_t width = environment.width, height = environment.height;
    const float u = (std::atan2(d.x, -d.z) / (2 * kPi) + 1.5f) * float(width) - 0.5f;
    const float v = Clamp(std::acos(Clamp(d.y, -1.0f, 1.0f)) / kPi * float(height) - 0.5f, 0.0f, float(height - 1));
    const auto x = static_cast<uint32_t>(u), y = static_cast<uint32_t>(v);
    const auto row = [&](size_t index) {
        const Vec3* texels = environment.radiance.data() + index * width;
        return Lerp(texels[x % width], texels[(x + 1) % width], u - float(x));
    };
    return Lerp(row(y), row(Min(y + 1, height - 1)), v - float(y));
}

/// GradientWeights in sky.frag is the same curve.
Vec3 GradientWeights(Vec3 direction) {
    const float haze = 1 - Max(direction.y, 0.0f), below = Clamp(-direction.y * 4, 0.0f, 1.0f);
    const float haze3 = haze * haze * haze, zenith = 1 - haze3 * haze3, ground = below * below * (3 - 2 * below);
    return {zenith, 1 - zenith - ground, ground};
}

std::vector<uint16_t> FilterSurroundings(uint32_t side, FunctionRef<Vec4(Vec3 direction)> seen) {
    // Alpha is filtered as a cube of its own.
    std::vector<Cube> colors{Cube(side)}, alphas{Cube(side)};
    for (uint32_t index = 0; index < colors[0].texels.size(); ++index) {
        const Vec4 texel = seen(Normalize(colors[0].Toward(index / side / side, index % side, index / side % side)));
        colors[0].texels[index] = texel.Xyz();
        alphas[0].texels[index].x = texel.w;
    }
    while (colors.back().size > kRoughestSize) {
        colors.push_back(colors.back().Halved());
        alphas.push_back(alphas.back().Halved());
    }
    std::vector<uint16_t> halves;
    for (size_t mip = 0; mip < colors.size(); ++mip) {
        const Cube color = mip == 0 ? colors[0] : Convolve(colors, colors[mip].size, {});
        const Cube alpha = mip == 0 ? alphas[0] : Convolve(alphas, alphas[mip].size, {});
        for (size_t index = 0; index < color.texels.size(); ++index) {
            const Vec3 texel = color.texels[index];
            for (const float channel : {texel.x, texel.y, texel.z, alpha.texels[index].x})
                halves.push_back(ToHalf(channel));
        }
    }
    return halves;
}

SkyMaps FilterEnvironment(gpu::DeviceRef device, const Environment& environment, const Executor& executor) {
    const bool whole =
        !environment.radiance.empty() && environment.radiance.size() == size_t{environment.width} * environment.height;
    Cube cube(Clamp(std::bit_ceil(environment.width / 4), 32U, 512U));
    if (whole) cube.Fill(executor, [&](Vec3 direction) { return SampleEquirectangular(environment, direction); });
    return Filter(device, std::move(cube), executor);
}

SkyMaps FilterGradient(gpu::DeviceRef device) {
    Cube cube(32);
    cube.Fill({}, GradientWeights);
    return Filter(device, std::move(cube), {});
}

HeldTexture MakeReflectanceTable(gpu::DeviceRef device) {
    constexpr uint32_t kSize = 32, kSamples = 64;
    Vec3 points[kSamples];
    for (uint32_t index = 0; index < kSamples; ++index) {
        const Vec3 around = Normalize(Microfacet(index, kSamples, 1) * Vec3{1, 1, 0});
        points[index] = {around.x, around.y, (float(index) + 0.5f) / kSamples};
    }
    std::vector<uint16_t> halves;
    for (uint32_t y = 0; y < kSize; ++y) {
        for (uint32_t x = 0; x < kSize; ++x) {
            const float roughness = Max(float(y) / (kSize - 1), 0.01f);
            const Vec2 entry = Reflectance(Max(float(x) / (kSize - 1), 0.01f), roughness * roughness, points);
            halves.push_back(ToHalf(entry.x));
            halves.push_back(ToHalf(entry.y));
        }
    }
    return MakeTexture(device, {.format = gpu::Format::Rg16F,
                                .width = kSize,
                                .height = kSize,
                                .data = AsBytes(halves),
                                .name = "reflectance"});
}

} // namespace xg::render
