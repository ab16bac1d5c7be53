#version 450
#include <xg/surface.glsl>

void main() {
    outColor = inColor;
    gl_FragDepth = 1.0;
}
