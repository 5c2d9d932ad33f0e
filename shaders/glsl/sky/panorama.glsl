// Equirectangular images: the middle looks along -Z, and the top row is the zenith.
#ifndef SKY_PANORAMA_GLSL
#define SKY_PANORAMA_GLSL

#include "common/frame.glsl"
#include "common/math.glsl"

uniform sampler2D sky_panorama;

vec3 panorama_direction(vec2 uv) {
    float azimuth = (uv.x - 0.5) * 2.0 * PI, polar = uv.y * PI;
    return vec3(sin(azimuth) * sin(polar), cos(polar), -cos(azimuth) * sin(polar));
}

vec2 panorama_uv(vec3 direction) {
    // The tiny term keeps the azimuth defined straight up and down.
    float azimuth = atan(direction.x, 1e-9 - direction.z);
    return vec2(azimuth / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// The sky's mean radiance over about `angle` radians round a unit direction.
vec3 panorama_light(vec3 direction, float angle) {
    vec2 uv = panorama_uv(direction) + vec2(frame.sky_rotation / (2.0 * PI), 0.0);
    float level = log2(max(angle * float(textureSize(sky_panorama, 0).y) / PI, 1.0));
    return textureLod(sky_panorama, uv, level).rgb * frame.sky_intensity;
}

#endif
