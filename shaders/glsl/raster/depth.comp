// The depth of each sample, as an image that reads like a depth buffer.

#include "common/image_pass.glsl"
#include "raster/target.glsl"
#include "resolve/samples.glsl"

layout(r32f) writeonly uniform SceneImage depths;

void main() {
    if (IS_OUTSIDE(depths)) return;
    for (int i = 0; i < SAMPLES; i++) {
        imageStore(depths, AT_SAMPLE(THREAD_TEXEL, i), vec4(stored_depth(first_sample(THREAD_TEXEL) + i)));
    }
}
