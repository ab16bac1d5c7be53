#version 450
// Halves the picture, with a filter wide enough that the smaller mips show no blocks.
#include "filter.glsl"

void main() {
    vec4 near = Tap(vec2(-0.8, -0.8)) + Tap(vec2(0.8, -0.8)) + Tap(vec2(-0.8, 0.8)) + Tap(vec2(0.8, 0.8));
    vec4 far = Tap(vec2(-2.2, 0.0)) + Tap(vec2(2.2, 0.0)) + Tap(vec2(0.0, -2.2)) + Tap(vec2(0.0, 2.2));
    outColor = near * 0.17 + far * 0.08;
}
