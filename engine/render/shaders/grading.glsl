// Colour grading and dithering. It mirrors GradingUniforms in grading.h.
layout(std140, binding = 1) uniform Grading {
    vec4 tint;       // w: contrast
    vec4 shadows;    // w: saturation
    vec4 highlights; // w: 1 when there is any grading
    vec4 table;      // its size, how many of its squares are in a row, its strength; w: 1 to dither
} grading;

layout(binding = 2) uniform sampler2D colorTable;

vec3 ToSrgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }
vec3 FromSrgb(vec3 c) { return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

// Before tone mapping.
vec3 GradeLight(vec3 color) {
    const float kGrey = 0.18;
    color = kGrey * pow(max(color * grading.tint.rgb / kGrey, 1e-8), vec3(grading.tint.w));
    color = min(color, 30000.0);
    return max(mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, grading.shadows.w), 0.0);
}

vec3 TableEntry(vec3 cell) {
    float row = floor((cell.b + 0.5) / grading.table.y);
    vec2 square = vec2(cell.b - row * grading.table.y, row);
    return ToSrgb(texelFetch(colorTable, ivec2(square * grading.table.x + cell.rg), 0).rgb);
}

// Mixes four corners of the cell, in sRGB as paint programs do, so that a neutral table changes nothing.
vec3 LookUp(vec3 srgb) {
    vec3 at = srgb * (grading.table.x - 1.0), cell = min(floor(at), grading.table.x - 2.0), f = at - cell;
    vec3 beats = vec3(f.r >= f.g ? 1.0 : 0.0, f.g >= f.b ? 1.0 : 0.0, f.b > f.r ? 1.0 : 0.0);
    vec3 first = min(beats, 1.0 - beats.zxy), firstTwo = max(beats, 1.0 - beats.zxy);
    float most = Brightest(f), least = min(f.r, min(f.g, f.b)), middle = f.r + f.g + f.b - most - least;
    return TableEntry(cell) * (1.0 - most) + TableEntry(cell + first) * (most - middle) +
           TableEntry(cell + firstTwo) * (middle - least) + TableEntry(cell + 1.0) * least;
}

// From -0.5 to 0.5, in Bayer's pattern of 4 by 4.
float Threshold() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int mixed = pixel.x ^ pixel.y;
    int rank = ((mixed & 1) << 3) | ((pixel.y & 1) << 2) | (mixed & 2) | ((pixel.y & 2) >> 1);
    return (float(rank) - 7.5) / 16.0;
}

// After tone mapping.
vec3 GradePicture(vec3 color) {
    if (grading.highlights.w > 0.5) color = clamp(mix(grading.shadows.rgb, grading.highlights.rgb, color), 0.0, 1.0);
    if (grading.table.z > 0.0) {
        vec3 srgb = ToSrgb(color);
        color = FromSrgb(mix(srgb, LookUp(srgb), grading.table.z));
    }
    // About the distance between two of the picture's 256 levels. Black and white stay as they are.
    vec3 level = max(sqrt(color) * 2.0 + color * 0.25 - 0.05, 0.0774) / 255.0;
    return clamp(color + min(level, 2.0 * min(color, 1.0 - color)) * (Threshold() * grading.table.w), 0.0, 1.0);
}
