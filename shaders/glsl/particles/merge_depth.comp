// Adds the depths of mesh particles to those that the compute rasterizer found.

#include "common/frame.glsl"
#include "common/image_pass.glsl"
#include "resolve/samples.glsl"

uniform SceneSampler particle_depths;
layout(r32f) uniform SceneImage depths;

void main() {
    if (IS_OUTSIDE(depths)) return;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        float depth = texelFetch(particle_depths, THREAD_TEXEL, i).r;
        if (depth > imageLoad(depths, AT_SAMPLE(THREAD_TEXEL, i)).r) imageStore(depths, AT_SAMPLE(THREAD_TEXEL, i), vec4(depth));
    }
}
