// How a surface of microfacets reflects light.
#ifndef LIGHTING_BRDF_GLSL
#define LIGHTING_BRDF_GLSL

#include "common/math.glsl"

// Keeps the sun's highlight on a mirror about as wide as the sun.
const float LEAST_ROUGHNESS = 0.06;

// Schlick's approximation.
vec3 fresnel(vec3 straight_on, float cosine) {
    return mix(straight_on, vec3(1.0), pow5(1.0 - cosine));
}

// The GGX distribution. `alpha` is the square of perceptual roughness.
float ggx(float alpha, float n_dot_h) {
    return square(alpha / (1.0 + square(n_dot_h) * (square(alpha) - 1.0))) / PI;
}

// GGX with Hammon's fit of the height-correlated Smith term, times the cosine of the light.
// It lacks only the Fresnel factor.
float highlight(float roughness, vec3 normal, vec3 to_eye, vec3 to_light, vec3 halfway) {
    float alpha = square(max(roughness, LEAST_ROUGHNESS));
    float n_dot_l = saturate(dot(normal, to_light));
    float n_dot_v = max(dot(normal, to_eye), 1e-3);
    float visibility = 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
    return ggx(alpha, saturate(dot(normal, halfway))) * visibility * n_dot_l;
}

// The share of even light from all sides that is reflected, by Karis's fit of the split sum.
vec3 reflected_share(vec3 straight_on, float roughness, float n_dot_v) {
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * edge + fit.zw;
    // Light that bounces between facets is put back, or rough metal would go dark.
    vec3 rebounds = 1.0 + straight_on * (1.0 / (terms.x + terms.y) - 1.0);
    return saturate((straight_on * terms.x + terms.y) * rebounds);
}

#endif
