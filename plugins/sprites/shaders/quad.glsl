// One instance is a SpriteQuad. The uniforms mirror PlacementUniforms in painter.cpp.
#include <xg/srgb.glsl>

layout(location = 0) in vec2 inCorner;
layout(location = 1) in vec4 inSides;
layout(location = 2) in uvec4 inRegion;
layout(location = 3) in vec4 inColor;
#ifdef HAS_DEPTHS
layout(location = 4) in vec3 inDepths; // the Z of the corner and of the two sides
#endif

layout(std140, binding = 0) uniform Placement {
    mat4 toClip;
    vec4 axes;
    vec4 tint;
    ivec4 picture; // where it lies in the texture, and its size
    vec2 origin;   // taken off first, so that what is far from (0, 0) keeps its precision
    vec2 position;
    int lastMip;
} placement;

layout(location = 0) out vec2 spriteTexel;
layout(location = 1) out vec2 spritePosition;
layout(location = 2) flat out vec4 spriteTint;
layout(location = 3) flat out ivec4 spriteRegion;
layout(location = 4) flat out int spriteLastMip;

void main() {
    vec2 share = vec2(float(gl_VertexIndex & 1), float(gl_VertexIndex >> 1));
    vec2 along = inSides.xy * share.x + inSides.zw * share.y;
    float depth = 0.0;
#ifdef HAS_DEPTHS
    depth = inDepths.x + dot(inDepths.yz, share);
#endif
    gl_Position = placement.toClip * vec4((inCorner - placement.origin) + along, depth, 1.0);
    vec2 point = inCorner + along;
    spritePosition = placement.position + placement.axes.xy * point.x + placement.axes.zw * point.y;

    ivec2 first = min(ivec2(inRegion.xy), placement.picture.zw - 1);
    ivec2 end = clamp(first + ivec2(inRegion.zw), first + 1, placement.picture.zw);
    spriteRegion = ivec4(first, end) + placement.picture.xyxy;
    spriteTexel = mix(vec2(spriteRegion.xw), vec2(spriteRegion.zy), share);

    // The smallest mip that still has a texel wholly inside the region.
    int mip = 0;
    for (int next = 1; next <= placement.lastMip; ++next) {
        if (any(lessThanEqual(spriteRegion.zw >> next, (spriteRegion.xy + (1 << next) - 1) >> next))) break;
        mip = next;
    }
    spriteLastMip = mip;

    vec4 tint = inColor * placement.tint;
    spriteTint = vec4(ToSrgb(tint.rgb), tint.a);
}
