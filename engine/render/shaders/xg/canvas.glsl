// Include this in a shader for Canvas::PushShader:
//
//   void main() {
//       vec4 paint = ReadPaint();
//       paint.rgb = mix(paint.rgb, canvas.parameters[0].rgb, canvas.parameters[0].a);
//       outColor = Premultiply(paint);
//   }
#ifndef XG_CANVAS
#define XG_CANVAS

layout(location = 0) in vec2 inUv;
layout(location = 1) in vec4 inColor;
layout(location = 2) in float inSource; // 0 plain, 1 the picture, 2 a glyph, 3 a colour glyph. A glyph's uv is in texels
layout(location = 0) out vec4 outColor; // linear, with premultiplied alpha

layout(std140, binding = 0) uniform Canvas {
    vec2 size; // of the screen or the target, in pixels
    float isPremultiplied;
    vec4 parameters[8];
} canvas;

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D glyphs;
layout(binding = 2) uniform sampler2D colorGlyphs; // sRGB times alpha
layout(binding = 3) uniform sampler2D extraPicture; // it repeats

// The colour that the engine would draw at that place of the picture, with straight alpha.
vec4 ReadPaintAt(vec2 uv) {
    vec2 uvStepX = dFdx(uv), uvStepY = dFdy(uv);
    vec4 paint = inColor;
    if (inSource > 2.5) {
        vec4 texel = textureLod(colorGlyphs, uv / vec2(textureSize(colorGlyphs, 0)), 0.0);
        paint *= vec4(pow(texel.rgb / max(texel.a, 1e-3), vec3(2.2)), texel.a);
    } else if (inSource > 1.5) {
        paint.a *= textureLod(glyphs, uv / vec2(textureSize(glyphs, 0)), 0.0).r;
    } else if (inSource > 0.5) {
        vec4 texel = textureGrad(picture, uv, uvStepX, uvStepY);
        if (canvas.isPremultiplied > 0.5) texel.rgb /= max(texel.a, 1e-3);
        paint *= texel;
    }
    return paint;
}

vec4 ReadPaint() { return ReadPaintAt(inUv); }

vec4 Premultiply(vec4 paint) { return vec4(paint.rgb * paint.a, paint.a); }

#endif
