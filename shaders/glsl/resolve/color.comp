// The picture so far, for water and glass to look through.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/scene.glsl"

layout(rgba16f) writeonly uniform image2D target;

void main() {
    if (IS_OUTSIDE(target)) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++) sum += weighed(scene_sample(THREAD_TEXEL, i));
    imageStore(target, THREAD_TEXEL, vec4(sum.rgb / sum.a, 0.0));
}
