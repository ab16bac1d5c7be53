#version 450
// One instance is a SpriteQuad. The uniforms mirror PlacementUniforms in painter.h.
#include <xg/srgb.glsl>

struct Quad {
    vec2 corner, right, up;
    uvec2 region; // four numbers of 16 bits
    vec4 color;
};

layout(std430, binding = 0) readonly buffer Quads { Quad items[]; } quads;
layout(std430, binding = 1) readonly buffer Order { uint items[]; } order;
layout(std430, binding = 2) readonly buffer Depths { vec4 items[]; } depths; // the Z of a corner and of its two sides

layout(std140, binding = 0) uniform Placement {
    mat4 toClip;
    vec4 axes;
    vec4 tint;
    ivec4 picture; // where it lies in the texture, and its size
    vec2 origin;   // taken off first, so that what is far from (0, 0) keeps its precision
    vec2 position;
    int lastMip;
    int hasOrder, hasDepths;
} placement;

layout(location = 0) out vec2 spriteTexel;
layout(location = 1) out vec2 spritePosition;
layout(location = 2) flat out vec4 spriteTint;
layout(location = 3) flat out ivec4 spriteRegion;
layout(location = 4) flat out int spriteLastMip;

void main() {
    vec2 share = vec2(float(gl_VertexIndex & 1), float(gl_VertexIndex >> 1));
    uint index = uint(gl_InstanceIndex);
    if (placement.hasOrder != 0) index = order.items[index];
    Quad quad = quads.items[index];
    vec2 along = quad.right * share.x + quad.up * share.y;
    float depth = 0.0;
    if (placement.hasDepths != 0) depth = dot(depths.items[index].xyz, vec3(1.0, share));
    gl_Position = placement.toClip * vec4((quad.corner - placement.origin) + along, depth, 1.0);
    vec2 point = quad.corner + along;
    spritePosition = placement.position + placement.axes.xy * point.x + placement.axes.zw * point.y;

    ivec2 first = min(ivec2(quad.region.x & 0xffffu, quad.region.x >> 16), placement.picture.zw - 1);
    ivec2 end = clamp(first + ivec2(quad.region.y & 0xffffu, quad.region.y >> 16), first + 1, placement.picture.zw);
    spriteRegion = ivec4(first, end) + placement.picture.xyxy;
    spriteTexel = mix(vec2(spriteRegion.xw), vec2(spriteRegion.zy), share);

    // The smallest mip that still has a texel wholly inside the region.
    int mip = 0;
    for (int next = 1; next <= placement.lastMip; ++next) {
        if (any(lessThanEqual(spriteRegion.zw >> next, (spriteRegion.xy + (1 << next) - 1) >> next))) break;
        mip = next;
    }
    spriteLastMip = mip;

    vec4 tint = quad.color * placement.tint;
    spriteTint = vec4(ToSrgb(tint.rgb), tint.a);
}
