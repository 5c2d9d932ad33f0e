// Motion blur: gathers along the longest streak nearby, so that a moving thing also smears over
// what is behind it. After McGuire and others' reconstruction filter.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "motion/motion.glsl"
#include "post/layers.glsl"

uniform sampler2D scene;
uniform sampler2D streaks;
uniform sampler2D longest;
layout(rgba16f) writeonly uniform image2D target;

void main() {
    if (IS_OUTSIDE(target)) return;
    ivec2 pixel = THREAD_TEXEL;
    vec2 line = texelFetch(longest, pixel / int(params.tile_side), 0).xy;
    vec2 own = texelFetch(streaks, pixel, 0).xy;
    // A pixel that moves about as fast keeps its own direction, which hides the tiles.
    if (length(own) > 0.5 * length(line)) line = own;
    vec3 middle = texelFetch(scene, pixel, 0).rgb, sum = middle;
    uint taps = length(line) < 0.5 || has_mark(pixel, MARK_NO_MOTION_BLUR) ? 0 : params.taps;
    float depth = post_depth(pixel), jitter = 0.25 + 0.5 * float((pixel.x ^ pixel.y) & 1);
    for (uint i = 0; i < taps; i++) {
        vec2 offset = line * (2.0 * (float(i) + jitter) / float(taps) - 1.0);
        ivec2 other = clamp(ivec2(round(vec2(pixel) + offset)), ivec2(0), ivec2(frame.size) - 1);
        // The nearer of the two decides whether they mix.
        vec2 moved = post_depth(other) < 0.98 * depth ? texelFetch(streaks, other, 0).xy : own;
        sum += mix(middle, texelFetch(scene, other, 0).rgb, saturate(length(moved) - length(offset) + 0.5));
    }
    imageStore(target, pixel, vec4(sum / float(taps + 1), 0.0));
}
