#ifndef XG_SRGB
#define XG_SRGB

vec3 ToSrgb(vec3 linear) {
    return mix(linear * 12.92, 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

vec3 ToLinear(vec3 srgb) {
    return mix(srgb / 12.92, pow(max((srgb + 0.055) / 1.055, 1e-6), vec3(2.4)), step(0.04045, srgb));
}

#endif
