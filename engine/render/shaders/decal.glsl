// It mirrors DecalData in decals.h.
struct Decal {
    vec4 rows[3];     // from the world into a box from -0.5 to 0.5
    vec4 right, back; // its +X and +Z; back.w: the cosine of the steepest surface that it paints
    vec4 tint;
    vec4 bounds;      // on the picture, in clip space: left, bottom, right, top
};

layout(std430, binding = 6) readonly buffer Decals { Decal decals[]; };
