#version 450
#include "decal.glsl"

layout(location = 0) flat out uint outDecal;

void main() {
    vec4 bounds = decals[gl_InstanceIndex].bounds;
    outDecal = uint(gl_InstanceIndex);
    gl_Position = vec4(mix(bounds.xy, bounds.zw, vec2(float(gl_VertexIndex & 1), float(gl_VertexIndex >> 1))), 0.0, 1.0);
}
