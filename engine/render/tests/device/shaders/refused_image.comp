#version 450
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform image2D target;
void main() { imageStore(target, ivec2(0), imageLoad(target, ivec2(1))); }
