#pragma once

#include <xg/assets/texture.h>

#include <vector>

namespace xg::render::baking {

/// A small copy of a texture, in linear colour, for rays to read.
class SmallPicture {
public:
    explicit SmallPicture(const Texture& texture);

    Vec4 At(Vec2 uv, const TextureSampler& sampler) const;
    uint64_t Key() const { return key; }
    /// An export keeps only the compressed form of most pictures, which this reads roughly.
    bool IsRough() const { return isRough; }

private:
    uint32_t width = 1, height = 1;
    std::vector<Vec4> texels;
    uint64_t key = 0;
    bool isRough = false;
};

} // namespace xg::render::baking
