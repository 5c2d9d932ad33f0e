// The long waves of water, which both move its vertices and tilt its normals.
#ifndef WATER_WAVES_GLSL
#define WATER_WAVES_GLSL

#include "common/frame.glsl"
#include "common/math.glsl"

// The world's two axes that lie most nearly along a surface. Water is mapped by them, so it
// needs no UVs, and neighbouring meshes join with no seam.
mat2x3 surface_axes(vec3 normal) {
    vec3 lean = abs(normal);
    if (lean.y >= 0.5) return mat2x3(1, 0, 0, 0, 0, 1);
    return lean.x > lean.z ? mat2x3(0, 0, 1, 0, -1, 0) : mat2x3(1, 0, 0, 0, -1, 0);
}

// The slope along both axes, and in z the height, which stays within `radius`.
vec3 waves(vec2 place, float radius) {
    // Direction, length against the longest, and share of the height.
    const vec4 TRAINS[4] = vec4[](vec4(0.87, 0.5, 1.0, 0.42), vec4(0.34, 0.94, 0.63, 0.27),
        vec4(0.98, -0.21, 0.41, 0.19), vec4(-0.29, 0.96, 0.27, 0.12));
    const float GRAVITY = 9.81;
    float longest = 4.0 + 40.0 * radius;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TRAINS.length(); i++) {
        float number = 2.0 * PI / (longest * TRAINS[i].z);
        // Bent crests keep the trains from weaving a grid.
        float bend = 1.3 * sin(0.19 * number * dot(place, vec2(-TRAINS[i].y, TRAINS[i].x)) + float(i));
        float phase = number * dot(place, TRAINS[i].xy) - 0.6 * sqrt(GRAVITY * number) * frame.time + bend;
        sum += radius * TRAINS[i].w * vec3(TRAINS[i].xy * number * cos(phase), sin(phase));
    }
    return sum;
}

#endif
