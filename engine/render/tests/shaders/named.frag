#version 450
#include <xg/surface.glsl>

XG_PARAMETERS {
    int quarters;
    float unset;
    vec3 color;
};

void main() {
    Surface surface = ReadSurface();
    surface.baseColor = color * float(quarters) / 4.0 + unset;
    outColor = Shade(surface);
}
