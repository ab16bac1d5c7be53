// The Sky's fog and HeightFog. Each function gives the light that the fog adds in rgb, and in a the share that it lets
// through: `color * fog.a + fog.rgb`.
#ifndef XG_FOG
#define XG_FOG
#include <xg/view.glsl>

// Along a ray from a point at this height.
vec4 XgHeightFog(float fromHeight, vec3 direction, float rayLength) {
    // The density falls exponentially with height, so its sum along a ray has a closed form.
    float start = (view.heightFog.y - fromHeight) * view.heightFog.z;
    float end = start - direction.y * rayLength * view.heightFog.z;
    float span = max(abs(end - start), 1e-2);
    float mean = exp(clamp(max(start, end), -60.0, 30.0)) * (1.0 - exp(-span)) / span;
    float through = exp(-min(view.heightFog.x * mean * rayLength, 60.0));
    float sunward = max(dot(direction, view.sunDirections[0].xyz), 0.0);
    sunward *= sunward;
    sunward *= sunward;
    vec3 color = view.heightFogColor.rgb * (1.0 + view.sunColors[0].rgb * (sunward * sunward * view.heightFogColor.w));
    return vec4(color * (1.0 - through), through);
}

// Both kinds, between the camera and a point.
vec4 XgFog(vec3 position) {
    vec3 ray = position - view.eye.xyz;
    float through = exp(-max(view.fog.w, 0.0) * length(ray));
    vec4 fog = vec4(view.fog.rgb * (1.0 - through), through);
    if (view.heightFog.x > 0.0) {
        if (view.forward.w > 0.5) ray = view.forward.xyz * dot(ray, view.forward.xyz);
        float rayLength = max(length(ray), 1e-6);
        vec4 low = XgHeightFog(position.y - ray.y, ray / rayLength, rayLength);
        fog = vec4(fog.rgb * low.a + low.rgb, fog.a * low.a);
    }
    return fog;
}

#endif
