// What water reflects: a planar map, or what a ray meets as it walks through the depth buffer.
#ifndef WATER_REFLECTION_GLSL
#define WATER_REFLECTION_GLSL

#include <WaterView>
#include "common/features.glsl"
#include "common/math.glsl"
#include "resolve/depth.glsl"

readonly buffer WaterViewBlock { WaterView water_view; };
uniform sampler2D behind_color;
uniform sampler2D mirror_map;

// Metres that a ray walks, from water near the camera.
const float REACH = 200.0;

// How far behind the depth buffer a point is, in metres.
float overshoot(vec3 position) { return depth_of(position) - depth_at_uv(uv_of(position)); }

// What the ray meets, and in alpha how far to trust that over the sky.
vec4 trace_reflection(vec3 origin, vec3 direction, float roughness, out float far) {
    // Steps grow by a fixed factor, which keeps them about even in the picture.
    float scale = max(depth_of(origin), 1.0);
    float steps = float(frame.water_reflection_steps);
    float near = 0.0;
    far = 0.03 * scale;
    float growth = pow((REACH + 8.0 * scale) / far, 1.0 / max(steps - 1.0, 1.0));
    bool found = false;
    for (float i = 0.0; i < steps && !found; i++) {
        vec3 point = origin + direction * far;
        if (depth_of(point) <= 0.0 || any(greaterThan(abs(uv_of(point) - 0.5), vec2(0.6)))) break;
        found = overshoot(point) > 0.0;
        if (!found) {
            near = far;
            far *= growth;
        }
    }
    if (!found) return vec4(0.0);

    for (int i = 0; i < 5; i++) {
        float middle = (near + far) / 2.0;
        if (overshoot(origin + direction * middle) > 0.0) far = middle; else near = middle;
    }
    vec3 hit = origin + direction * far;
    vec2 uv = uv_of(hit);
    vec2 to_border = 0.5 - abs(uv - 0.5);
    // A ray that went far behind something passed it rather than met it.
    float trust = ramp(0.8 + 0.4 * far, 0.3 + 0.15 * far, overshoot(hit)) * ramp(0.0, 0.05, min(3.0 * to_border.x, to_border.y));
    float blur = square(roughness) * far * frame.pixels_per_metre / spread_at(depth_of(hit));
    return vec4(textureLod(behind_color, uv, log2(1.0 + blur)).rgb, trust);
}

vec3 reflection_at(vec3 position, vec3 direction, vec3 slope, float roughness, vec3 sky) {
    // Another stretch of the same material may lie at another height.
    if (HAS(PLANAR_REFLECTION) && abs(dot(water_view.mirror_plane, vec4(position, 1.0))) < water_view.mirror_reach) {
        vec3 up = water_view.mirror_plane.xyz;
        // Ripples smear a reflection towards the eye far more than sideways.
        float range = spread_at(depth_of(position));
        vec3 nudge = 0.12 * range * (-slope + up * 3.0 * dot(slope, frame.forward));
        vec4 clip = water_view.mirror_from_world * vec4(position + nudge, 1.0);
        float blur = 0.5 * square(roughness) * float(textureSize(mirror_map, 0).y);
        return textureLod(mirror_map, clip.xy / clip.w * 0.5 + 0.5, log2(1.0 + blur)).rgb;
    }
    float range;
    vec4 traced = trace_reflection(position, direction, roughness, range);
    return mix(sky, traced.rgb, traced.a);
}

#endif
