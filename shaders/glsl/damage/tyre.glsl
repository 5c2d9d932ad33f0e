// A tyre under load: its tread lies flat on the road, and its sidewalls swell above that patch.
#ifndef DAMAGE_TYRE_GLSL
#define DAMAGE_TYRE_GLSL

#include <Instance>
#include "common/math.glsl"

// Where the rubber starts, as a share of the radius. The rim inside it keeps its shape.
const float RIM = 0.75;
// How far a sidewall swells for each metre that the tread gives.
const float SIDEWALL_SWELL = 1.3;
// The swelling is this many times as long as the flat patch.
const float SWELL_LENGTH = 1.9;

// How far the rubber at `offset` from the hub moves.
vec3 tyre_shift(Instance wheel, vec3 axle, vec3 offset) {
    float height = length(wheel.to_road);
    vec3 down = wheel.to_road / height;
    float side = dot(offset, axle);
    vec3 spoke = offset - axle * side;
    float rubber = ramp(RIM, 0.97, length(spoke) / wheel.tyre_radius);

    // How far below the road the tread at the end of this spoke would be.
    float give = wheel.tyre_radius - height;
    float sunk = dot(safe_normalize(spoke) * wheel.tyre_radius + axle * side, down) - height;
    float near_patch = smoothstep(give * (1.0 - square(SWELL_LENGTH)), give + 1e-6, sunk);
    float sidewall = clamp(side / (0.25 * wheel.tyre_radius), -1.0, 1.0) * sin(0.85 * PI * rubber);
    float flatten = clamp(sunk, 0.0, 2.0 * give) * rubber;
    return axle * (SIDEWALL_SWELL * give * near_patch * sidewall) - down * flatten;
}

// Moves a vertex in the world, and turns the `basis` of its normal with the rubber.
void press_tyre(Instance wheel, inout vec3 position, inout mat3 basis) {
    const float STEP = 0.01;
    vec3 axle = normalize(linear_part(wheel.world_from_local)[0]);
    vec3 offset = position - vec4(0.0, 0.0, 0.0, 1.0) * wheel.world_from_local;
    // Most of the wheel is nowhere near the road.
    if (dot(offset, wheel.to_road) < 0.25 * square(wheel.tyre_radius)) return;

    vec3 shift = tyre_shift(wheel, axle, offset);
    mat3 slope = mat3(
        tyre_shift(wheel, axle, offset + vec3(STEP, 0.0, 0.0)) - shift,
        tyre_shift(wheel, axle, offset + vec3(0.0, STEP, 0.0)) - shift,
        tyre_shift(wheel, axle, offset + vec3(0.0, 0.0, STEP)) - shift) / STEP;
    position += shift;
    basis += slope * basis;
}

#endif
