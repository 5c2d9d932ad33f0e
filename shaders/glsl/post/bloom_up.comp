// Adds the glow of all smaller levels to this one. Alpha counts the levels.

#include "common/image_pass.glsl"
#include "post/blur.glsl"

uniform sampler2D source;
uniform sampler2D level;
layout(rgba16f) writeonly uniform image2D target;

void main() {
    if (IS_OUTSIDE(target)) return;
    vec4 wider = blur(source, THREAD_UV(target), 0.7);
    imageStore(target, THREAD_TEXEL, texelFetch(level, THREAD_TEXEL, 0) + wider);
}
