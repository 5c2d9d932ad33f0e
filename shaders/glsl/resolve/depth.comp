// The depth of each pixel's first sample, in metres.

#include "common/image_pass.glsl"
#include "resolve/samples.glsl"

uniform SceneSampler depth_buffer;
layout(r32f) writeonly uniform image2D resolved;

void main() {
    if (IS_OUTSIDE(resolved)) return;
    // The sky is at 0, which is infinitely far.
    float stored = max(texelFetch(depth_buffer, THREAD_TEXEL, 0).r, 1e-9);
    vec2 fraction = frame.depth_terms.xz + frame.depth_terms.yw * stored;
    imageStore(resolved, THREAD_TEXEL, vec4(fraction.x / fraction.y));
}
