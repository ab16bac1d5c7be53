// FOGGED adds HeightFog.
#include <xg/fog.glsl>

layout(location = 0) in vec2 inUv;
layout(location = 0) out vec4 outColor;
layout(binding = 6) uniform samplerCube skyMap;

// The shares of zenith, horizon and ground. GradientWeights in sky_maps.cpp is the same curve.
vec3 GradientWeights(float height) {
    float haze = 1.0 - max(height, 0.0), haze3 = haze * haze * haze;
    float zenith = 1.0 - haze3 * haze3, ground = smoothstep(0.0, 0.25, -height);
    return vec3(zenith, 1.0 - zenith - ground, ground);
}

void main() {
    vec2 ndc = inUv * vec2(2.0, -2.0) + vec2(-1.0, 1.0) - view.jitter.xy;
    vec3 ray = normalize(view.forward.xyz + view.rayRight.xyz * ndc.x + view.rayUp.xyz * ndc.y);
    vec3 color;
    if (view.sky.y > 0.5) {
        vec3 weights = GradientWeights(ray.y);
        vec3 offset = ray - view.sunDirections[0].xyz;
        float away = dot(offset, offset);
        float sun = 6.0 * (1.0 - smoothstep(2e-4, 3e-4, away)) + 0.2 / (1.0 + away * 150.0);
        color = SkyColor(weights) + view.sunColors[0].rgb * (sun * (1.0 - weights.z));
    } else {
        color = SkyColor(textureLod(skyMap, ToSkySpace(ray), 0.0).rgb);
    }
#ifdef FOGGED
    float fromHeight = view.eye.y + (view.lensRight.y * ndc.x + view.lensUp.y * ndc.y) * view.forward.w;
    vec4 fog = XgHeightFog(fromHeight, ray, 1e4);
    color = color * fog.a + fog.rgb;
#endif
    outColor = vec4(min(color, 30000.0), 1.0);
}
