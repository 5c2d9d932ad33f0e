// The camera and the sun.
#ifndef COMMON_FRAME_GLSL
#define COMMON_FRAME_GLSL

#include <Frame>

uniform FrameBlock { Frame frame; };

// How many times larger the view is at this depth than at depth 1.
float spread_at(float depth) { return mix(depth, 1.0, frame.orthographic); }

// The depth in metres for a depth buffer's value. The sky is at 0, which is infinitely far.
float metres_of(float stored) {
    vec2 fraction = frame.depth_terms.xz + frame.depth_terms.yw * max(stored, 1e-9);
    return fraction.x / fraction.y;
}

float depth_of(vec3 position) { return dot(position - frame.eye, frame.forward); }

// From the eye to the point that a place in the picture shows at this depth.
vec3 offset_at(vec2 uv, float depth) {
    vec2 ndc = uv * 2.0 - 1.0;
    vec3 across = ndc.x * frame.to_right_edge + ndc.y * frame.to_bottom_edge;
    return across * spread_at(depth) + frame.forward * depth;
}

vec2 uv_of(vec3 position) {
    vec4 clip = frame.clip_from_world * vec4(position, 1.0);
    return clip.xy / clip.w * 0.5 + 0.5;
}

vec3 direction_to_eye(vec3 position) {
    return normalize(mix(frame.eye - position, -frame.forward, frame.orthographic));
}

#endif
