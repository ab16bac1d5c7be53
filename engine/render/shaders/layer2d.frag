#version 450

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in float source; // 0 plain, 1 the picture, 2 a glyph, 3 a colour glyph. A glyph's uv is in texels

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D glyphs;
layout(binding = 2) uniform sampler2D colorGlyphs; // sRGB times alpha

layout(location = 0) out vec4 result;

void main() {
    vec2 uvStepX = dFdx(uv), uvStepY = dFdy(uv);
    vec4 paint = color;
    if (source > 2.5) {
        vec4 texel = textureLod(colorGlyphs, uv / vec2(textureSize(colorGlyphs, 0)), 0.0);
        paint *= vec4(pow(texel.rgb / max(texel.a, 1e-3), vec3(2.2)), texel.a);
    } else if (source > 1.5) {
        paint.a *= textureLod(glyphs, uv / vec2(textureSize(glyphs, 0)), 0.0).r;
    } else if (source > 0.5) {
        paint *= textureGrad(picture, uv, uvStepX, uvStepY);
    }
    result = vec4(paint.rgb * paint.a, paint.a);
}
