// How far across the picture a point moves while the shutter is open.
#ifndef MOTION_MOTION_GLSL
#define MOTION_MOTION_GLSL

#include <MotionParams>
#include "common/frame.glsl"

uniform Params { MotionParams params; };

// In pixels, from the middle of the streak to its end. `before` is where the point was.
vec2 streak(vec2 pixel, vec3 before) {
    vec4 clip = params.earlier_clip_from_world * vec4(before, 1.0);
    vec2 moved = (pixel - (clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * frame.size) * params.shutter / 2.0;
    return moved * min(float(params.tile_side) / max(length(moved), 1e-6), 1.0);
}

#endif
