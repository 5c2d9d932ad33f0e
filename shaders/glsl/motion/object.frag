// The streak of a moving mesh, where it is the surface that shows.

#include "motion/motion.glsl"
#include "post/layers.glsl"

layout(location = 0) in vec3 v_before;
layout(location = 1) in float v_depth;
layout(location = 0) out vec4 out_streak;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // This is a coarser mesh than the one that was shaded.
    float tolerance = fwidth(v_depth) + 0.01 * v_depth;
    if (abs(v_depth - post_depth(pixel)) > tolerance || has_mark(pixel, MARK_NO_MOTION_BLUR)) discard;
    out_streak = vec4(streak(gl_FragCoord.xy, v_before), 0.0, 0.0);
}
