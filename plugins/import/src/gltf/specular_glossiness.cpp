#include "parts.h"

#include <cmath>

namespace xg::importer::gltf {
namespace {

constexpr float kDielectricSpecular = 0.04f;

float Brightness(Vec3 color) { return Sqrt(Dot(color * color, Vec3{0.299f, 0.587f, 0.114f})); }

uint8_t ToByte(float value) { return static_cast<uint8_t>(std::lround(Clamp(value, 0.0f, 1.0f) * 255)); }

/// The nearest pixel as linear light; white for an empty picture.
Vec4 Sample(const Picture& picture, const Picture& target, size_t x, size_t y) {
    static const std::vector<float> linear = [] {
        std::vector<float> table;
        for (int value = 0; value < 256; ++value) table.push_back(SrgbToLinear(float(value) / 255));
        return table;
    }();
    if (picture.rgba.empty()) return {1, 1, 1, 1};
    const size_t row = y * picture.height / target.height, column = x * picture.width / target.width;
    const uint8_t* pixel = &picture.rgba[(row * picture.width + column) * 4];
    return {linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], float(pixel[3]) / 255};
}

} // namespace

// With base colour c and metalness m, diffuse light is c (1 - m) (1 - k) and specular is k (1 - m) + c m, where k is a
// dielectric's reflectance. Eliminating c between the two leaves a quadratic in m.
MetallicRoughness Convert(const SpecularGlossiness& surface) {
    constexpr float k = kDielectricSpecular, kTiny = 1e-6f;
    const float notReflected = 1 - Max(surface.specular.x, Max(surface.specular.y, surface.specular.z));
    const Vec3 diffuse = surface.diffuse.Xyz() * (notReflected / (1 - k));
    const float specular = Brightness(surface.specular);
    const float b = Brightness(diffuse) + specular - 2 * k;
    const float metallic = specular <= k ? 0 : Clamp((Sqrt(b * b + 4 * k * (specular - k)) - b) / (2 * k), 0.0f, 1.0f);

    const Vec3 fromDiffuse = diffuse / Max(1 - metallic, kTiny);
    const Vec3 fromSpecular = (surface.specular - Vec3{k, k, k} * (1 - metallic)) / Max(metallic, kTiny);
    const Vec3 color = Clamp(Lerp(fromDiffuse, fromSpecular, metallic * metallic), Vec3{}, Vec3{1, 1, 1});
    return {{color.x, color.y, color.z, surface.diffuse.w}, metallic, 1 - surface.glossiness};
}

ConvertedMaps Convert(Job& job, const SpecularGlossiness& factors, const Picture& diffuse,
                      const Picture& specularGlossiness) {
    const Picture size{Max(diffuse.width, specularGlossiness.width), Max(diffuse.height, specularGlossiness.height)};
    job.Spend(uint64_t{size.width} * size.height * 8);
    ConvertedMaps maps{size, size};
    for (size_t y = 0; y < size.height; ++y) {
        for (size_t x = 0; x < size.width; ++x) {
            const Vec4 shine = Sample(specularGlossiness, size, x, y);
            const auto [color, metallic, roughness] =
                Convert({factors.diffuse * Sample(diffuse, size, x, y), factors.specular * shine.Xyz(),
                         factors.glossiness * shine.w});
            for (const float value : {LinearToSrgb(color.r), LinearToSrgb(color.g), LinearToSrgb(color.b), color.a})
                maps.baseColor.rgba.push_back(ToByte(value));
            for (const float value : {1.0f, roughness, metallic, 1.0f})
                maps.metallicRoughness.rgba.push_back(ToByte(value));
        }
    }
    return maps;
}

} // namespace xg::importer::gltf
