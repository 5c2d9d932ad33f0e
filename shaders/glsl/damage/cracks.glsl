// The look of broken glass. Every crack is a line worked out for the pixel, so it is sharp however close.
#ifndef DAMAGE_CRACKS_GLSL
#define DAMAGE_CRACKS_GLSL

#include "common/math.glsl"
#include "noise/hash.glsl"

const vec3 CRACK = vec3(0.72, 0.8, 0.8); // @cvar r.Glass.CrackColor The colour of the light that cracks scatter.
const float CRACK_WIDTH = 0.0011; // @cvar r.Glass.CrackWidth [0, 0.02] How wide a crack looks, in metres.
const float RIM_WIDTH = 0.045; // @cvar r.Glass.RimWidth [0, 0.5] How much of a burst pane stays in its frame, in metres.

// The size of the dice that tempered glass breaks into, and of the cells of crazed laminate, in metres.
const float DICE_SIZE = 0.013;
const float CRAZE_SIZE = 0.04;

// What cracks have done to one place on a pane.
struct Fracture {
    // The share of the pixel that is crack.
    float lines;
    // Powdered glass, at the point of a blow.
    float frost;
    // How the fragment here is tilted, along the pane's two axes.
    vec2 tilt;
    // 0 where the glass has fallen out.
    float remains;
};

// A line thinner than a pixel grows fainter, but slowly, since real cracks glint from afar.
float line_cover(float offset, float width, float pixel) {
    return saturate((0.5 * max(width, pixel) - abs(offset)) / pixel + 0.5) * sqrt(saturate(width / pixel));
}

vec3 hash_of(float a, float b, uint seed) { return hash3(uvec3(ivec2(a, b), seed)); }

// The angle of a ray at a radius, in spaces between rays. It kinks at each step.
float ray_angle(float ray, float rays, float steps, uint seed) {
    float wrapped = mod(ray, rays), at = floor(steps);
    float kink = mix(hash_of(wrapped, at, seed).x, hash_of(wrapped, at + 1.0, seed).x, steps - at);
    return ray + 0.7 * (hash_of(wrapped, -99.0, seed).x - 0.5) + 0.22 * (kink - 0.5);
}

// Rays from a blow, and straight rings between them. `offset` is from its middle.
void add_star(inout Fracture fracture, vec2 offset, float reach, uint seed, float pixel) {
    float radius = max(length(offset), 1e-5), rays = 13.0 + float(seed % 7u), space = 2.0 * PI / rays;
    float angle = atan(offset.y, offset.x) / space, steps = 9.0 * sqrt(radius);
    float nearest = round(angle), own = ray_angle(nearest, rays, steps, seed);
    float side = angle < own ? -1.0 : 1.0, other = ray_angle(nearest + side, rays, steps, seed);
    for (int which = 0; which < 2; which++) {
        float ray = which == 0 ? nearest : nearest + side;
        float left = 1.0 - radius / (reach * (0.5 + square(hash_of(mod(ray, rays), -98.0, seed).x)));
        float across = (angle - (which == 0 ? own : other)) * space * radius;
        fracture.lines = max(fracture.lines, line_cover(across, CRACK_WIDTH * saturate(2.0 * left), pixel));
    }

    // Rings crowd towards the middle, and each wedge has its own.
    float wedge = mod(nearest + min(side, 0.0), rays);
    vec3 traits = hash_of(wedge, -97.0, seed);
    float chord = radius * cos((angle - 0.5 * (own + other)) * space + 0.5 * (traits.x - 0.5));
    float rings = 13.0 * sqrt(chord / reach) + 0.7 * traits.y;
    float is_there = step(hash_of(wedge, round(rings), seed + 1u).x, 1.45 - 0.14 * round(rings));
    float from_ring = (rings - round(rings)) * 2.0 * sqrt(chord * reach) / 13.0;
    fracture.lines = max(fracture.lines, is_there * line_cover(from_ring, 0.8 * CRACK_WIDTH, pixel));

    vec3 fragment = hash_of(wedge, floor(rings), seed + 2u);
    fracture.tilt += (0.1 * (fragment.xy - 0.5) + 0.06 * offset / radius) * ramp(0.6 * reach, 0.1 * reach, radius);
    fracture.frost = max(fracture.frost, ramp(0.17 * reach, 0.02 * reach, radius) * (0.35 + 0.6 * fragment.z));
}

// Breaks the whole pane into Voronoi cells, and returns the offset to the middle of the one here.
vec2 add_cells(inout Fracture fracture, vec2 place, float size, float pixel) {
    vec2 corner = floor(place / size), within = place / size - corner;
    vec2 first = vec2(9.0), second = vec2(9.0);
    vec3 own = vec3(0.0);
    for (int index = 0; index < 9; index++) {
        vec2 cell = vec2(index % 3 - 1, index / 3 - 1);
        vec3 traits = hash_of(corner.x + cell.x, corner.y + cell.y, 7u);
        vec2 offset = cell + traits.xy - within;
        if (dot(offset, offset) < dot(first, first)) {
            second = first;
            first = offset;
            own = traits;
        } else if (dot(offset, offset) < dot(second, second)) {
            second = offset;
        }
    }
    float from_border = dot(0.5 * (first + second), normalize(second - first)) * size;
    fracture.lines = max(fracture.lines, line_cover(from_border, CRACK_WIDTH * (0.3 + 0.6 * own.z), pixel));
    fracture.tilt += 0.1 * (fract(17.0 * own.xy) - 0.5);
    fracture.frost = max(fracture.frost, 0.05 + 0.05 * own.z);
    return first * size;
}

// How far in from its frame a burst pane remains, at a place.
float rim_width(vec2 place) {
    vec2 teeth = abs(fract(place * mat2(6.1, 2.3, -3.7, 7.9)) - 0.5);
    return RIM_WIDTH * (0.15 + 2.4 * teeth.x * (0.4 + 1.5 * teeth.y));
}

#endif
