// The sky behind what the compute rasterizer has drawn.

#include "common/image_pass.glsl"
#include "resolve/samples.glsl"
#include "sky/background.glsl"

uniform SceneSampler depth_buffer;
layout(rgba16f) writeonly uniform SceneImage color;

void main() {
    if (IS_OUTSIDE(color)) return;
    vec4 light = background(THREAD_UV(color));
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        if (texelFetch(depth_buffer, THREAD_TEXEL, i).r == 0.0) imageStore(color, AT_SAMPLE(THREAD_TEXEL, i), light);
    }
}
