// The streak of each pixel if nothing but the camera had moved.

#include "common/image_pass.glsl"
#include "motion/motion.glsl"
#include "post/layers.glsl"

layout(rgba16f) writeonly uniform image2D streaks;

void main() {
    if (IS_OUTSIDE(streaks)) return;
    vec3 position = frame.eye + offset_at(THREAD_UV(streaks), min(post_depth(THREAD_TEXEL), 1e4));
    vec2 moved = has_mark(THREAD_TEXEL, MARK_NO_MOTION_BLUR) ? vec2(0.0) : streak(vec2(THREAD_TEXEL) + 0.5, position);
    imageStore(streaks, THREAD_TEXEL, vec4(moved, 0.0, 0.0));
}
