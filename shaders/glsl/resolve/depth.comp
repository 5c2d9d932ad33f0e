// The depth of each pixel's first sample, in metres.

#include "common/image_pass.glsl"
#include "resolve/samples.glsl"

uniform SceneSampler depth_buffer;
layout(r32f) writeonly uniform image2D resolved;

void main() {
    if (IS_OUTSIDE(resolved)) return;
    imageStore(resolved, THREAD_TEXEL, vec4(metres_of(texelFetch(depth_buffer, THREAD_TEXEL, 0).r)));
}
