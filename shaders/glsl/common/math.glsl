// Small functions that everything uses.
#ifndef COMMON_MATH_GLSL
#define COMMON_MATH_GLSL

const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }

float square(float x) { return x * x; }

float pow5(float x) { return square(square(x)) * x; }

float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }

// With Rec. 709's weights.
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// 0 at `low` and 1 at `high`, which may be the lesser.
float ramp(float low, float high, float x) { return saturate((x - low) / (high - low)); }

// Gives zero, not NaN, for a vector of no length.
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Turns normals as `m` turns surfaces, up to a factor of its determinant.
mat3 cofactor(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

// The part of an affine transform that applies to directions, as `matrix * direction`.
mat3 linear_part(mat3x4 rows) { return transpose(mat3(rows)); }

vec3 srgb_from_linear(vec3 color) {
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 color) {
    vec3 curve = pow((color + 0.055) / 1.055, vec3(2.4));
    return mix(curve, color / 12.92, lessThan(color, vec3(0.04045)));
}

#endif
