// Foam at shores, round objects, in wakes and on the crests of high waves.
#ifndef WATER_FOAM_GLSL
#define WATER_FOAM_GLSL

#include "water/ripples.glsl"

// Metres of depth within which a shore makes foam.
const float SHORE_DEPTH = 0.2;

// How much foam there is, from 0 to about 1.
float foam_amount(Relief relief, float depth) {
    // It washes in and out with the waves.
    float shore = water.shoreline_intensity * square(ramp(SHORE_DEPTH * (1.0 + 0.5 * relief.crest), 0.0, depth));
    float whitecap = ramp(0.55, 1.0, relief.crest) * ramp(0.08, 0.5, water.waves_radius);
    return shore + whitecap + relief.foam;
}

// Its colour, and in alpha its cover. As it thins, only the brightest of the pattern is left.
vec4 foam_at(vec2 place, Relief relief, float amount) {
    place += 0.25 * relief.slope;
    vec3 first = texture(foam_map, (place - vec2(0.8, 0.6) * water.patch0_speed * frame.time) / water.patch0_size).rgb;
    vec3 second = texture(foam_map, (place - vec2(-0.6, 0.8) * water.patch1_speed * frame.time).yx / water.patch1_size).rgb;
    vec3 pattern = 0.5 * (first + second);
    float density = sqrt(max_component(pattern));
    float cover = smoothstep(0.0, 0.45, density + amount - 1.0) * ramp(0.0, 0.1, min(amount, density));
    return vec4(0.8 * pattern / max(max_component(pattern), 1e-4), cover * mix(0.55, 1.0, density));
}

#endif
