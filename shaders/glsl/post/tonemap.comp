// The last pass: from HDR samples to the display's sRGB.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/scene.glsl"

uniform sampler2D bloom;
layout(rgba8) writeonly uniform image2D display;

const float EXPOSURE = 1.0; // @cvar r.Exposure [0, 1000] Multiplies all light before tone mapping.
const float BLOOM_STRENGTH = 0.25; // @cvar r.Bloom.Strength [0, 10] How much of the light above the threshold spreads.

// Khronos PBR Neutral. Below the knee it only takes away the 4% that every dielectric reflects,
// so a material shows its own base colour. Above, it compresses the peak and fades to white.
vec3 pbr_neutral(vec3 color) {
    const float REFLECTANCE = 0.04, KNEE = 0.8 - REFLECTANCE, DESATURATION = 0.15;
    float least = min(min(color.r, min(color.g, color.b)), 2.0 * REFLECTANCE);
    color -= least - square(least) / (4.0 * REFLECTANCE);

    float peak = max(max_component(color), KNEE);
    float compressed = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float hue_kept = 1.0 / (DESATURATION * (peak - compressed) + 1.0);
    return mix(vec3(compressed), color * (compressed / peak), hue_kept);
}

void main() {
    if (IS_OUTSIDE(display)) return;
    vec3 glow = vec3(0.0);
    if (HAS(BLOOM)) {
        vec4 levels = textureLod(bloom, THREAD_UV(display), 0.0);
        glow = levels.rgb * (BLOOM_STRENGTH / levels.a);
    }
    vec3 color = vec3(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        color += pbr_neutral((scene_sample(THREAD_TEXEL, i) + glow) * EXPOSURE);
    }
    color = saturate(color / float(SAMPLE_COUNT));
    imageStore(display, THREAD_TEXEL, vec4(srgb_from_linear(color), 1.0));
}
