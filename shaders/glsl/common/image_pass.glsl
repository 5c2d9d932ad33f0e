// For a compute shader with one thread for each texel of the image that it writes.
#ifndef COMMON_IMAGE_PASS_GLSL
#define COMMON_IMAGE_PASS_GLSL

layout(local_size_x = 8, local_size_y = 8) in;

#define THREAD_TEXEL ivec2(gl_GlobalInvocationID.xy)
#define IS_OUTSIDE(image) any(greaterThanEqual(THREAD_TEXEL, imageSize(image).xy))
#define THREAD_UV(image) ((vec2(THREAD_TEXEL) + 0.5) / vec2(imageSize(image).xy))

#endif
