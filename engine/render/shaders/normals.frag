#version 450
#define XG_PLAIN_SURFACE
#include <xg/surface.glsl>

void main() {
    Surface surface = ReadSurface();
    outColor = vec4(surface.normal, surface.roughness);
}
