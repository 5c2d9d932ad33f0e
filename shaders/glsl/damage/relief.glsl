// Bumps that are laid out on the undamaged body, and so need no UVs and stay on a bent panel.
#ifndef DAMAGE_RELIEF_GLSL
#define DAMAGE_RELIEF_GLSL

#include "common/math.glsl"

// Turns the gradient of a height in the body's space into a slope along the drawn surface,
// by Mikkelsen's surface gradient. Subtract that slope from a normal to bump it.
mat3 slope_from_gradient(vec3 position, vec3 body_position, vec3 normal) {
    vec3 dx = dFdx(position), dy = dFdy(position);
    vec3 across_y = cross(dy, normal), across_x = cross(normal, dx);
    float area = dot(dx, across_y);
    mat3 spread = outerProduct(across_y, dFdx(body_position)) + outerProduct(across_x, dFdy(body_position));
    return spread * (area / max(area * area, 1e-36));
}

// Tilts a normal by a slope, which is limited so that the normal never lies down flat.
vec3 bumped(vec3 normal, vec3 slope) {
    return safe_normalize(normal - slope * inversesqrt(1.0 + dot(slope, slope)));
}

// 0 below zero and 1 above it, with an edge that is `softness` wide but never under a pixel.
float edge(float value, float softness) {
    float width = softness + fwidth(value);
    return smoothstep(-width, width, value);
}

#endif
