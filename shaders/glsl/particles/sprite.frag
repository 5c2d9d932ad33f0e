// A sprite's shape, faded where it nears the scene behind it.

#include "noise/noise.glsl"
#include "particles/draw.glsl"
#include "resolve/depth.glsl"

// The depth buffer of the nearest glass or water.
uniform sampler2D veil;

layout(location = 0) in vec2 v_place;
layout(location = 1) flat in vec4 v_color;
layout(location = 2) flat in vec4 v_traits;
layout(location = 3) flat in uint v_shape;

layout(location = 0, index = 0) out vec4 out_color;
layout(location = 0, index = 1) out vec4 out_transmitted;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float core = 1.0 - dot(v_place, v_place);
    if (core <= 0.0) discard;
    if (params.side != 0.0 && (gl_FragCoord.z >= texelFetch(veil, pixel, 0).r) != (params.side > 0.0)) discard;

    float cover = saturate(2.5 * core), shade = 1.0;
    if (v_shape == PUFF_SHAPE) {
        vec4 billows = textureLod(gradient_noise_map, NOISE_TWIST * vec3(1.6 * v_place + v_traits.x, v_traits.y) / NOISE_PERIOD, 0.0);
        cover = smoothstep(0.0, 1.1, core * (0.85 + 0.7 * billows.w));
        shade = 1.0 - 0.12 * billows.w;
    }
    float alpha = v_color.a * cover * saturate((depth_at_pixel(pixel) - v_traits.z) / (0.35 * v_traits.w));
    float passing = v_shape == SPARK_SHAPE ? 1.0 : 1.0 - alpha;
    out_color = vec4(v_color.rgb * (alpha * shade), 0.0);
    // Occlusion is found for what is behind, so it must not darken the sprite's own light.
    out_transmitted = vec4(vec3(passing), square(1.0 - alpha));
}
