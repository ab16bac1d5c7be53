#version 450
// One instance is a LightInstance of lights.h.

layout(location = 0) in vec4 inPlace; // from the view's middle; its radius; its row of the shadow map, or -1
layout(location = 1) in vec4 inColor; // w: softness
layout(location = 2) in vec4 inBeam;  // its direction, and the cosines at which it has faded and is full

layout(std140, binding = 0) uniform View { mat4 toClip; } view;

layout(location = 0) out vec2 offset; // in radii
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec4 beam;
layout(location = 3) flat out int row;

void main() {
    offset = vec2(float(gl_VertexIndex & 1), float(gl_VertexIndex >> 1)) * 2.0 - 1.0;
    color = inColor;
    beam = inBeam;
    row = int(inPlace.w);
    gl_Position = view.toClip * vec4(inPlace.xy + offset * inPlace.z, 0.0, 1.0);
}
