// What the passes that cover a target share. It mirrors FilterUniforms in post_process.cpp.
layout(std140, binding = 0) uniform Filter {
    vec2 texel; // of the source
    float exposure, bloom;
    float opacity;
    int mode;
    vec4 values;
} effect;

layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 inUv;
layout(location = 0) out vec4 outColor;

vec4 Tap(vec2 texels) { return textureLod(source, inUv + texels * effect.texel, 0.0); }
float Brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }
