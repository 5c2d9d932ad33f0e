// Blurs one level of bloom into the next smaller one.

#include "common/image_pass.glsl"
#include "post/blur.glsl"

uniform sampler2D source;
layout(rgba16f) writeonly uniform image2D target;

void main() {
    if (IS_OUTSIDE(target)) return;
    imageStore(target, THREAD_TEXEL, blur(source, THREAD_UV(target), 1.0));
}
