// The picture so far, for water and glass to look through.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/scene.glsl"

layout(rgba16f) writeonly uniform image2D resolved;

void main() {
    if (IS_OUTSIDE(resolved)) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec3 color = scene_sample(THREAD_TEXEL, i);
        // One very bright sample would otherwise take over its pixel.
        sum += vec4(color, 1.0) / (1.0 + max_component(color));
    }
    imageStore(resolved, THREAD_TEXEL, sum / sum.a);
}
