// Keeping highlights from flickering.
#ifndef LIGHTING_ANTIALIAS_GLSL
#define LIGHTING_ANTIALIAS_GLSL

#include "common/math.glsl"

// Roughens a surface by how much its normal turns within a pixel.
// After Tokuyoshi and Kaplanyan's geometric specular antialiasing.
float filter_roughness(float roughness, vec3 normal) {
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    float spread = min(0.15 * (dot(dx, dx) + dot(dy, dy)), 0.1);
    return sqrt(sqrt(saturate(square(square(roughness)) + spread)));
}

#endif
