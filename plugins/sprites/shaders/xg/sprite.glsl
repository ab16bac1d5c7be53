// What a sprite's fragment shader includes. Colours are sRGB with straight alpha, as a paint program shows them.
//
//     #version 450
//     #include <xg/sprite.glsl>
//     void main() { WriteSprite(SpriteColor()); }
#ifndef XG_SPRITE
#define XG_SPRITE

layout(location = 0) in vec2 spriteTexel; // in the texture, which may hold other pictures too
layout(location = 1) in vec2 spritePosition; // in the world
layout(location = 2) flat in vec4 spriteTint;
layout(location = 3) flat in ivec4 spriteRegion; // its first texel, and the one past its last
layout(location = 4) flat in int spriteLastMip;

layout(std140, binding = 1) uniform Sprite {
    vec4 parameters[8];
    vec2 lightScale;
    float seconds;
    uint flags;
} material;

layout(binding = 0) uniform sampler2D spritePicture;
layout(binding = 1) uniform sampler2D spriteLight;
layout(binding = 2) uniform sampler2D baseColorMap;

layout(location = 0) out vec4 spriteResult;

const uint kSpriteCrisp = 1u, kSpriteLit = 2u, kSpriteAdditive = 4u, kSpriteLinearPicture = 8u, kSpriteLinearTarget = 16u;

#include <xg/srgb.glsl>

// Blends four texels. Each lies wholly inside the region, so nothing of a neighbour ever shows.
vec4 SpriteTap(vec2 texel, int mip) {
    ivec2 first = (spriteRegion.xy + (1 << mip) - 1) >> mip, last = (spriteRegion.zw >> mip) - 1;
    vec2 at = texel / float(1 << mip) - 0.5, share = fract(at);
    ivec2 low = clamp(ivec2(floor(at)), first, last), high = clamp(ivec2(floor(at)) + 1, first, last);
    vec4 above = mix(texelFetch(spritePicture, low, mip), texelFetch(spritePicture, ivec2(high.x, low.y), mip), share.x);
    vec4 below = mix(texelFetch(spritePicture, ivec2(low.x, high.y), mip), texelFetch(spritePicture, high, mip), share.x);
    return mix(above, below, share.y);
}

// The picture's colour this many of its pixels to the right and down, with no tint. Beyond its edge it is clear.
vec4 SpritePixel(vec2 offset) {
    vec2 texel = spriteTexel + offset;
    float stride = max(length(dFdx(spriteTexel)), length(dFdy(spriteTexel)));
    vec4 color;
    if ((material.flags & kSpriteCrisp) != 0u) {
        color = texelFetch(spritePicture, clamp(ivec2(floor(texel)), spriteRegion.xy, spriteRegion.zw - 1), 0);
    } else {
        float level = min(log2(max(stride, 1.0)), float(spriteLastMip));
        color = SpriteTap(texel, int(level));
        if (fract(level) > 0.01) color = mix(color, SpriteTap(texel, int(level) + 1), fract(level));
    }
    bool isOutside = any(lessThan(texel, vec2(spriteRegion.xy))) || any(greaterThan(texel, vec2(spriteRegion.zw)));
    if (isOutside && offset != vec2(0.0)) return vec4(0.0);
    color.rgb /= max(color.a, 1e-5);
    if ((material.flags & kSpriteLinearPicture) != 0u) color.rgb = ToSrgb(color.rgb);
    return color;
}

// What the engine would draw, before lighting.
vec4 SpriteColor() { return SpritePixel(vec2(0.0)) * spriteTint; }

// From (0, 0) at the sprite's top left to (1, 1).
vec2 SpriteUv() { return (spriteTexel - vec2(spriteRegion.xy)) / vec2(spriteRegion.zw - spriteRegion.xy); }

// Lights the colour, and draws it.
void WriteSprite(vec4 color) {
    if ((material.flags & kSpriteLit) != 0u)
        color.rgb *= ToSrgb(textureLod(spriteLight, gl_FragCoord.xy * material.lightScale, 0.0).rgb);
    color.rgb = (material.flags & kSpriteLinearTarget) != 0u ? ToLinear(color.rgb) : min(color.rgb, 1.0);
    float alpha = clamp(color.a, 0.0, 1.0);
    spriteResult = vec4(color.rgb * alpha, (material.flags & kSpriteAdditive) != 0u ? 0.0 : alpha);
}

#endif
