// What every scene shader knows about the camera, the lights and the sky. It mirrors ViewUniforms in shader_data.h.
#ifndef XG_VIEW
#define XG_VIEW

const float kPi = 3.14159265;
const int kMaxSuns = 4;
const int kMaxShadowMaps = 12;
const ivec3 kClusters = ivec3(16, 9, 24);

layout(std140, binding = 0) uniform View {
    mat4 viewProjection;
    vec4 eye;     // w: seconds
    vec4 forward; // w: 1 when orthographic
    vec4 rayRight, rayUp;
    vec4 cluster;  // xy: clusters a pixel; zw: scale and bias from the log of depth to a slice
    ivec4 counts;  // suns, cascades, local lights, soft shadows
    vec4 skyBasis[3]; // the sky's texels weigh these three colours; w: cosine and sine of its rotation, and its last mip
    vec4 skyDiffuse[9];
    vec4 fog;     // w: density
    vec4 sky;     // x: how much it lights; y: 1 for the gradient; z: the size of a shadow map's texel; w: the least depth
    vec4 cascadeEnds, cascadeTexels;
    vec4 sunDirections[kMaxSuns]; // towards the light
    vec4 sunColors[kMaxSuns];
    mat4 shadowMatrices[kMaxShadowMaps];
    vec4 lens;              // xy: the projection's scale and bias of depth; zw: one over the picture's size
    vec4 lensRight, lensUp; // half the picture, one metre away or when orthographic
    vec4 heightFog;         // density, height, and how fast its log falls with height
    vec4 heightFogColor;    // w: its glow towards the sun
    vec4 jitter;            // xy: how far this frame is shifted, in clip space; z: the bias of mips
    vec4 history;           // x: the seconds of the frame before; y: 1 in the pass that finds motion
    mat4 earlierViewProjection;
} view;

// How far in front of the camera a value of the depth buffer lies.
float XgDistanceOfDepth(float depth) {
    return view.forward.w > 0.5 ? (view.lens.y - depth) / view.lens.x : view.lens.y / (depth + view.lens.x);
}

// From the camera to what a pixel shows at this depth.
vec3 XgOffsetOfPixel(vec2 pixel, float depth) {
    vec2 ndc = pixel * view.lens.zw * vec2(2.0, -2.0) + vec2(-1.0, 1.0) - view.jitter.xy;
    float ahead = XgDistanceOfDepth(depth);
    vec3 across = view.lensRight.xyz * ndc.x + view.lensUp.xyz * ndc.y;
    return view.forward.xyz * ahead + across * (view.forward.w > 0.5 ? 1.0 : ahead);
}

vec3 ToSkySpace(vec3 d) {
    float c = view.skyBasis[0].w, s = view.skyBasis[1].w;
    return vec3(c * d.x - s * d.z, d.y, s * d.x + c * d.z);
}

vec3 SkyColor(vec3 weights) {
    return view.skyBasis[0].rgb * weights.x + view.skyBasis[1].rgb * weights.y + view.skyBasis[2].rgb * weights.z;
}

#endif
