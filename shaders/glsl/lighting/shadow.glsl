// How much of the sun reaches a point.
#ifndef LIGHTING_SHADOW_GLSL
#define LIGHTING_SHADOW_GLSL

#extension GL_EXT_texture_shadow_lod : require

#include <Cascades>
#include "common/features.glsl"
#include "common/frame.glsl"
#include "common/math.glsl"

uniform CascadesBlock { Cascades cascades; };
uniform sampler2DArrayShadow shadow_map;

float shadow_tap(vec2 uv, vec2 layer_and_depth) {
    return textureLod(shadow_map, vec4(uv, layer_and_depth), 0.0);
}

// Tent filters built from bilinear comparisons, as in Castaño's method for The Witness.
float filtered_shadow(vec3 place, float layer) {
    vec2 rest = vec2(layer, place.z);
    vec2 texel = place.xy * cascades.map_size + 0.5;
    vec2 f = fract(texel);
    vec2 base = texel - f - 0.5;
    float lit = 0.0;
    if (HAS(SOFT_SHADOWS)) {
        vec2 weights[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
        vec2 taps[3] = vec2[]((3.0 - 2.0 * f) / weights[0] - 2.0, (3.0 + f) / 7.0, f / weights[2] + 2.0);
        for (int i = 0; i < 3; i++) taps[i] = (base + taps[i]) / cascades.map_size;
        for (int y = 0; y < 3; y++) for (int x = 0; x < 3; x++) {
            lit += weights[x].x * weights[y].y * shadow_tap(vec2(taps[x].x, taps[y].y), rest);
        }
        return lit / 144.0;
    }
    if (HAS(MEDIUM_SHADOWS)) {
        vec2 weights[2] = vec2[](3.0 - 2.0 * f, 1.0 + 2.0 * f);
        vec2 taps[2] = vec2[]((2.0 - f) / weights[0] - 1.0, f / weights[1] + 1.0);
        for (int i = 0; i < 2; i++) taps[i] = (base + taps[i]) / cascades.map_size;
        for (int y = 0; y < 2; y++) for (int x = 0; x < 2; x++) {
            lit += weights[x].x * weights[y].y * shadow_tap(vec2(taps[x].x, taps[y].y), rest);
        }
        return lit / 16.0;
    }
    return shadow_tap(place.xy, rest);
}

// `normal` is the geometry's own, without maps.
float sunlight_at(vec3 position, vec3 normal) {
    if (!HAS(SHADOWS)) return 1.0;
    float depth = depth_of(position);
    vec3 in_light = vec4(position, 1.0) * cascades.light_from_world;
    vec3 light_normal = vec4(normal, 0.0) * cascades.light_from_world;
    // The filter's outer taps would find the surface itself, unless the point is lifted off it.
    float radius = HAS(SOFT_SHADOWS) ? 2.0 : HAS(MEDIUM_SHADOWS) ? 1.3 : 0.7;
    vec3 lift = light_normal * (radius * length(light_normal.xy)) + vec3(0.0, 0.0, 1.0);

    // Runs once, or twice where two cascades blend. A software rasterizer pays for both sides
    // of a branch, but does leave a loop early.
    float cascade = dot(step(cascades.ends, vec4(depth)), vec4(1.0));
    float lit = 0.0, left = 1.0;
    for (; cascade < float(cascades.count) && left > 0.0; cascade++) {
        vec4 pick = vec4(equal(vec4(cascade), vec4(0, 1, 2, 3)));
        vec3 offset = pick * mat3x4(cascades.offsets_x, cascades.offsets_y, cascades.offsets_z);
        vec3 place = in_light * dot(pick, cascades.scales) + offset + lift / cascades.map_size;
        float share = left * saturate((1.0 - depth / dot(pick, cascades.ends)) / cascades.overlap);
        lit += share * filtered_shadow(place, cascade);
        left -= share;
    }
    return lit + left;
}

#endif
