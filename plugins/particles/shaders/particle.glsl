// SHADED adds light, fog, and the fading of soft particles.
layout(std140, binding = 1) uniform Look { vec4 flags; } look; // has a texture; hides what is behind; softness; is lit
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 inColor;
layout(location = 1) in vec2 inCorner;
layout(location = 0) out vec4 outColor;

#ifdef SHADED
#define XG_SCATTERING
#include <xg/fog.glsl>
#include <xg/lighting.glsl>

layout(binding = 1) uniform sampler2D sceneDepth;
layout(location = 2) in vec3 inPosition;

vec4 Shade(vec4 color) {
    if (look.flags.z > 0.0) {
        float solid = XgDistanceOfDepth(texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r);
        float own = dot(inPosition - view.eye.xyz, view.forward.xyz);
        color.a *= clamp((solid - own) / look.flags.z, 0.0, 1.0);
    }
    if (look.flags.w > 0.5) {
        // It is rounded like a ball.
        vec3 across = normalize(view.lensRight.xyz) * inCorner.x + normalize(view.lensUp.xyz) * inCorner.y;
        color.rgb = Illuminate(NewSurface(inPosition, normalize(across - view.forward.xyz), color.rgb));
    }
    vec4 fog = XgFog(inPosition);
    color.rgb = min(color.rgb * fog.a + fog.rgb * look.flags.y, 30000.0); // what only adds light is only dimmed
    return color;
}
#endif

void main() {
    vec4 color = inColor * texture(picture, inCorner * vec2(0.5, -0.5) + 0.5);
    color.a *= max(look.flags.x, 1.0 - smoothstep(0.3, 1.0, length(inCorner)));
#ifdef SHADED
    color = Shade(color);
#endif
    outColor = vec4(color.rgb * color.a, color.a * look.flags.y);
}
