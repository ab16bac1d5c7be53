#version 450
// Swaps red and blue, and notes in a buffer that it ran.
layout(local_size_x = 1) in;
layout(binding = 2) uniform sampler2D source;
layout(binding = 2, rgba8) writeonly uniform image2D target;
layout(binding = 2, std430) writeonly buffer Ran { uint ran; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, at, texelFetch(source, 2 * at, 0).bgra);
    ran = 7u;
}
