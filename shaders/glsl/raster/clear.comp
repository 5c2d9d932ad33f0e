// Empties the target. With KEEPS_DEPTH, what was drawn before still hides what is behind it.

#include "common/features.glsl"
#include "common/image_pass.glsl"
#include "raster/target.glsl"
#include "resolve/samples.glsl"

uniform SceneSampler depth_buffer;
buffer LargeTotals { uint64_t large_totals; };

void main() {
    if (THREAD_TEXEL == ivec2(0)) large_totals = 0;
    if (any(greaterThanEqual(THREAD_TEXEL, target.size))) return;
    for (int i = 0; i < SAMPLES; i++) {
        float depth = HAS(KEEPS_DEPTH) ? texelFetch(depth_buffer, THREAD_TEXEL, i).r : 0.0;
        visibility[first_sample(THREAD_TEXEL) + i] = pack_sample(depth, 0u);
    }
}
