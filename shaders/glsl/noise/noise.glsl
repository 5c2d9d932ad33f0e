// Tiling 3D noise with features about one unit wide. It fades to its mean when they get
// smaller than a pixel.
#ifndef NOISE_NOISE_GLSL
#define NOISE_NOISE_GLSL

#include "noise/period.glsl"

uniform sampler3D gradient_noise_map;
uniform sampler3D cell_noise_map;

// A rotation that lines no axis up with another, to hide the grid and the tiling.
const mat3 NOISE_TWIST = mat3(0.36, 0.48, -0.80, -0.80, 0.60, 0.0, 0.48, 0.64, 0.60);

// The gradient, and in w a smooth value from about -1 to 1.
vec4 gradient_noise(vec3 p) { return texture(gradient_noise_map, p / NOISE_PERIOD); }

// The offset from the nearest of many scattered points, and in w the distance from it.
vec4 cell_noise(vec3 p) { return texture(cell_noise_map, p / NOISE_PERIOD); }

// Gradient noise at this many features a metre along each axis, with its gradient per metre.
vec4 noise_at(vec3 position, vec3 frequency) {
    vec4 noise = gradient_noise(NOISE_TWIST * (position * frequency));
    return vec4(noise.xyz * NOISE_TWIST * frequency, noise.w);
}

#endif
