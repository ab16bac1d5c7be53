#version 450
#include <xg/surface.glsl>

void main() {
    Surface surface = ReadSurface();
    outColor = vec4(surface.normal, surface.roughness);
}
