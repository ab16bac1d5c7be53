#version 450
layout(local_size_x = 1) in;
layout(binding = 0, std430) readonly buffer Given { uint given[]; };
layout(binding = 1, std430) writeonly buffer Results { uint results[]; };
void main() { results[gl_GlobalInvocationID.x] = given[gl_GlobalInvocationID.x]; }
