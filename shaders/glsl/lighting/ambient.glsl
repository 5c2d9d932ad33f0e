// Light from the sky, and the haze that it fills the air with.
#ifndef LIGHTING_AMBIENT_GLSL
#define LIGHTING_AMBIENT_GLSL

#include "common/features.glsl"
#include "common/frame.glsl"
#include "common/math.glsl"
#include "lighting/harmonics.glsl"

const float HAZE_DISTANCE = 1400.0; // @cvar r.Sky.HazeDistance [10, 100000] Metres of air that hide two thirds of what is behind them, under a generated sky.
const float BOUNCE = 0.16; // @cvar r.Sky.Bounce [0, 1] The share of sunlight that the surroundings throw into shadows, under a generated sky.

uniform samplerCube sky_reflections;
uniform SkyIrradiance { vec4 sky_irradiance[IRRADIANCE_TERMS]; };

// What a white matt surface that faces this way shows.
vec3 sky_diffuse(vec3 normal) {
    if (!HAS(SKY_IMAGE)) return frame.ambient;
    float[IRRADIANCE_TERMS] weights = harmonics(normal);
    vec3 light = vec3(0.0);
    for (uint i = 0; i < IRRADIANCE_TERMS; i++) light += sky_irradiance[i].rgb * weights[i];
    light = max(light, 0.0);
    if (HAS(PROCEDURAL_SKY)) light += frame.sun_illuminance * (BOUNCE * saturate(frame.to_sun.y) / PI);
    return light;
}

vec3 sky_radiance(vec3 direction, float roughness) {
    if (!HAS(SKY_IMAGE)) return frame.ambient;
    return textureLod(sky_reflections, direction, roughness * float(REFLECTION_LEVELS - 1)).rgb;
}

vec3 sky_reflection(vec3 normal, vec3 to_eye, float roughness) {
    // A rough surface's lobe leans towards its normal.
    return sky_radiance(mix(reflect(-to_eye, normal), normal, square(square(roughness))), roughness);
}

// The light that haze adds in front of a point, and in alpha the share of the point that shows.
vec4 haze(vec3 position) {
    if (!HAS(PROCEDURAL_SKY)) return vec4(0.0, 0.0, 0.0, 1.0);
    vec3 ray = position - frame.eye;
    float clear = exp(-length(ray) / HAZE_DISTANCE);
    vec3 horizon = sky_radiance(vec3(ray.x, 0.015 * length(ray.xz) + 1e-6, ray.z), 0.0);
    return vec4(horizon * (1.0 - clear), clear);
}

#endif
