// The first level of bloom: what is brighter than white, at half size.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/scene.glsl"

layout(rgba16f) writeonly uniform image2D target;

const float THRESHOLD = 1.2; // @cvar r.Bloom.Threshold [0, 100] The brightness above which things glow.

// A glint of one pixel would otherwise flash over its whole neighbourhood.
const float BRIGHTEST = 12.0;

void main() {
    if (IS_OUTSIDE(target)) return;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = min(THREAD_TEXEL * 2 + ivec2(i & 1, i >> 1), ivec2(frame.size) - 1);
        vec3 color = scene_sample(pixel, 0);
        float peak = max(max_component(color), 1e-5);
        sum += color * (clamp(peak - THRESHOLD, 0.0, BRIGHTEST) / peak);
    }
    imageStore(target, THREAD_TEXEL, vec4(sum / 4.0, 1.0));
}
