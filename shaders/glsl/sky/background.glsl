// What shows wherever nothing was drawn.
#ifndef SKY_BACKGROUND_GLSL
#define SKY_BACKGROUND_GLSL

#include "common/features.glsl"
#include "sky/panorama.glsl"

// In radians: twice the real sun's, as a lens would smear it.
const float SUN_RADIUS = 0.0095;

vec4 background(vec2 uv) {
    if (!HAS(SKY_IMAGE)) return vec4(frame.background, 0.0);
    // Parallel rays would all see one point of the sky, so they borrow a perspective.
    vec3 across = offset_at(uv, 1.0) - frame.forward;
    across *= mix(1.0, 0.4 / length(frame.to_bottom_edge), frame.orthographic);
    vec3 direction = normalize(frame.forward + across);

    vec3 light = panorama_light(direction, 0.0);
    if (HAS(PROCEDURAL_SKY)) {
        float disc = ramp(SUN_RADIUS * 1.2, SUN_RADIUS * 0.8, distance(direction, frame.to_sun));
        light += frame.sun_illuminance * (40.0 * disc * step(0.0, direction.y));
    }
    return vec4(min(light, 60000.0), 0.0);
}

#endif
