// The longest streak that may reach each tile.

#include "common/image_pass.glsl"
#include "motion/motion.glsl"

uniform sampler2D streaks;
layout(rgba16f) writeonly uniform image2D longest;

// Along each side of a tile and its neighbours.
const int TAPS = 18;

void main() {
    if (IS_OUTSIDE(longest)) return;
    vec2 best = vec2(0.0);
    for (int i = 0; i < TAPS * TAPS; i++) {
        vec2 place = vec2(THREAD_TEXEL) - 1.0 + 3.0 * (vec2(i % TAPS, i / TAPS) + 0.5) / TAPS;
        vec2 moved = textureLod(streaks, place * float(params.tile_side) / frame.size, 0.0).xy;
        if (dot(moved, moved) > dot(best, best)) best = moved;
    }
    imageStore(longest, THREAD_TEXEL, vec4(best, 0.0, 0.0));
}
