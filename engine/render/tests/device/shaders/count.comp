#version 450
layout(local_size_x = 64) in;
layout(binding = 0, std430) buffer Total { uint total; };
shared uint ofGroup;
void main() {
    if (gl_LocalInvocationIndex == 0) ofGroup = 0;
    barrier();
    atomicAdd(ofGroup, 1u);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicAdd(total, ofGroup);
}
