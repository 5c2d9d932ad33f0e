// Screen-space reflection: a ray walks through the depth buffer until it passes behind it.
#ifndef WATER_REFLECTION_GLSL
#define WATER_REFLECTION_GLSL

#include "common/math.glsl"
#include "resolve/depth.glsl"

uniform sampler2D behind_color;

// How far behind the depth buffer a point is, in metres.
float overshoot(vec3 position) { return depth_of(position) - depth_at_uv(uv_of(position)); }

// What the ray meets, and in alpha how far to trust that over the sky.
vec4 trace_reflection(vec3 origin, vec3 direction) {
    // Steps grow by a fixed factor, which keeps them about even in the picture.
    float scale = max(depth_of(origin), 1.0);
    float steps = float(frame.water_reflection_steps);
    float growth = pow(600.0, 1.0 / max(steps, 1.0));
    float near = 0.0, far = 0.02 * scale;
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
    float trust = ramp(0.5 + 0.15 * far, 0.2 + 0.05 * far, overshoot(hit)) * ramp(0.0, 0.05, min(3.0 * to_border.x, to_border.y));
    return vec4(textureLod(behind_color, uv, 0.0).rgb, trust);
}

#endif
