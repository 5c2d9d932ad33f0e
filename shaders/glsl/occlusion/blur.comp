// Smooths the occlusion and brings it to full size, keeping each surface to itself.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/depth.glsl"

uniform sampler2D noisy;
layout(r32f) writeonly uniform image2D visibility;

// Light that bounces between surfaces keeps even a closed corner from going black.
const float DARKEST = 0.08;

void main() {
    if (IS_OUTSIDE(visibility)) return;
    ivec2 pixel = THREAD_TEXEL;
    float depth = depth_at_pixel(pixel);
    vec2 slope = frame.forward * mat2x3(surface_step(pixel, ivec2(1, 0)), surface_step(pixel, ivec2(0, 1)));

    vec2 sum = vec2(0.0);
    for (int y = -1; y <= 2; y++) for (int x = -1; x <= 2; x++) {
        ivec2 texel = clamp(pixel / 2 + ivec2(x, y), ivec2(0), textureSize(noisy, 0) - 1);
        float expected = depth + dot(slope, vec2(texel * 2 - pixel));
        float weight = ramp(0.015 * depth, 0.0, abs(depth_at_pixel(texel * 2) - expected)) + 1e-4;
        sum += vec2(texelFetch(noisy, texel, 0).r, 1.0) * weight;
    }
    imageStore(visibility, pixel, vec4(mix(DARKEST, 1.0, sum.x / sum.y)));
}
