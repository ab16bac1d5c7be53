#version 450
// Red in the first slice, green in the second, and blue in the rest.
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) writeonly uniform image3D target;
void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(target, at, vec4(at.z == 0, at.z == 1, at.z > 1, 1));
}
