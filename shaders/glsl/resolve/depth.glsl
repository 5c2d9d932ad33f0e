// Reading what resolve/depth.comp writes.
#ifndef RESOLVE_DEPTH_GLSL
#define RESOLVE_DEPTH_GLSL

#include "common/frame.glsl"

uniform sampler2D scene_depth;

float depth_at_pixel(ivec2 pixel) {
    return texelFetch(scene_depth, clamp(pixel, ivec2(0), ivec2(frame.size) - 1), 0).r;
}

float depth_at_uv(vec2 uv) { return depth_at_pixel(ivec2(uv * frame.size)); }

// From the eye to what a pixel shows.
vec3 offset_at_pixel(ivec2 pixel) { return offset_at((vec2(pixel) + 0.5) / frame.size, depth_at_pixel(pixel)); }

// The step along the surface to the next pixel, taken on the side that stays on the surface.
vec3 surface_step(ivec2 pixel, ivec2 step) {
    vec3 here = offset_at_pixel(pixel);
    vec3 ahead = offset_at_pixel(pixel + step) - here, behind = here - offset_at_pixel(pixel - step);
    return dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

#endif
