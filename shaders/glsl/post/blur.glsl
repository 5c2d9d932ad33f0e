// The blur of each step of bloom.
#ifndef POST_BLUR_GLSL
#define POST_BLUR_GLSL

// Four bilinear taps, `spread` texels out along each diagonal.
vec4 blur(sampler2D source, vec2 uv, float spread) {
    vec4 step = vec4(1.0, 1.0, -1.0, -1.0) * spread / vec2(textureSize(source, 0)).xyxy;
    return (textureLod(source, uv + step.xy, 0.0) + textureLod(source, uv + step.zy, 0.0)
        + textureLod(source, uv + step.xw, 0.0) + textureLod(source, uv + step.zw, 0.0)) / 4.0;
}

#endif
