// What the passes of ambient occlusion share. It mirrors OcclusionUniforms in ambient_occlusion.cpp. Each of their
// texels stands for the top left pixel of four.
layout(std140, binding = 0) uniform Occlusion {
    vec4 right, up, forward; // w of the last: 1 when orthographic
    vec2 halfView, size;
    float zNear, zFar, radius, strength;
} lens;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D normals;
layout(location = 0) in vec2 inUv;
layout(location = 0) out vec4 outColor;

vec2 UvOf(vec2 pixel) { return (pixel + 0.5) / lens.size; }

// Right, up and forward from the eye.
vec3 PlaceOf(vec2 pixel, float depth) {
    return vec3((UvOf(pixel) * 2.0 - 1.0) * vec2(1.0, -1.0) * lens.halfView * mix(depth, 1.0, lens.forward.w), depth);
}

vec3 NormalAt(vec2 pixel) {
    vec3 normal = textureLod(normals, UvOf(pixel), 0.0).xyz;
    return vec3(dot(normal, lens.right.xyz), dot(normal, lens.up.xyz), dot(normal, lens.forward.xyz));
}

const float kNothing = 60000.0; // the depth of the sky
