#version 450
#include <xg/surface.glsl>

void main() {
    Surface surface = ReadSurface();
    if (surface.alpha < material.alphaCutoff) discard;
    outColor = vec4(surface.normal, surface.roughness);
}
