#version 450
#define XG_PLAIN_SURFACE
#include <xg/surface.glsl>

void main() {
    Surface surface = ReadSurface();
    if (surface.alpha < material.alphaCutoff) discard;
    outColor = vec4(surface.normal, surface.roughness);
}
