#version 450
#include "values.glsl"
layout(local_size_x = 4) in;
layout(binding = 1, std430) readonly buffer Given { float given[]; };
layout(binding = 6, std430) writeonly buffer Results { float results[]; };
void main() {
    uint at = gl_GlobalInvocationID.x;
    results[at] = given[at] * given[at] + values.extra.x;
}
