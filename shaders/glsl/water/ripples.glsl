// The moving detail of a water surface, and the light that it focuses on the bottom.
#ifndef WATER_RIPPLES_GLSL
#define WATER_RIPPLES_GLSL

#include <Water>
#include "common/frame.glsl"
#include "common/math.glsl"
#include "noise/noise.glsl"

uniform WaterBlock { Water water; };

// The gradient of the surface's height. Shorter ripples drift more slowly and change faster.
vec3 ripple_gradient(vec3 position) {
    vec3 gradient = vec3(0.0);
    vec2 drift = water.wind * 0.3;
    float frequency = 2.0 / water.wavelength, steepness = 0.2 * water.ripple;
    for (int octave = 0; octave < 4; octave++) {
        vec3 moved = vec3(drift.x, 0.45 * inversesqrt(frequency), drift.y) * frame.time;
        gradient += noise_at(position - moved + float(octave), vec3(frequency)).xyz * (steepness / frequency);
        drift = mat2(0.55, 0.4, -0.4, 0.55) * drift;
        frequency *= 2.15;
        steepness *= 0.72;
    }
    return gradient;
}

// Bright threads of sunlight, with a mean of about 1, below a point of the surface.
float caustics(vec2 place) {
    vec2 p = (place - water.wind * 0.08 * frame.time) * (4.2 / water.wavelength);
    vec4 first = gradient_noise(vec3(p, 0.5 * frame.time));
    float second = gradient_noise(NOISE_TWIST * vec3(p * 1.6 + 0.12 * first.xy, 0.6 * frame.time)).w;
    float threads = 1.0 / (1.0 + 70.0 * square(first.w)) + 1.0 / (1.0 + 70.0 * square(second));
    return 0.55 + 0.55 * square(threads);
}

#endif
