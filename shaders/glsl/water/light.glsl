// Light under water: the sun as ripples focus it, and the colour of the fog.
#ifndef WATER_LIGHT_GLSL
#define WATER_LIGHT_GLSL

#include "lighting/ambient.glsl"
#include "lighting/shadow.glsl"
#include "water/inputs.glsl"
#include "water/waves.glsl"

// Where in the caustic texture the sunbeam is that reaches a point this far under the surface.
vec3 sunbeam_place(vec3 position, float depth, vec3 up) {
    vec3 beam = refract(-frame.to_sun, up, 1.0 / WATER_IOR);
    vec2 entry = (position - beam * (depth / max(-dot(beam, up), 0.2))) * surface_axes(up);
    return vec3(entry * water.caustics_transform.xy + water.caustics_transform.zw, frame.time * water.caustics_speed);
}

// What multiplies the light on a surface under water. `pixel` is the width of one there.
float caustics(vec3 position, float depth, vec3 up, float pixel) {
    if (!HAS(CAUSTICS)) return 1.0;
    vec3 place = sunbeam_place(position, depth, up);
    if (HAS(CAUSTICS_DISTORTION)) {
        place.xy += 0.05 * (textureLod(normal_detail_map, place.xy * 0.37 + 0.05 * place.z, 1.0).xy - 0.5)
            + 0.13 * sin(place.yx * vec2(1.3, 1.7) + place.z);
    }
    float texels = pixel * length(water.caustics_transform.xy) * float(textureSize(caustic_map, 0).x);
    // Deeper down, the threads are out of focus.
    float level = log2(max(texels, 1.0) + 0.25 * depth);
    float pattern = textureLod(caustic_map, place, level).r - textureLod(caustic_map, place, 16.0).r;

    // Only the sun's share of the light is focused, so none shows in shadow.
    float sun = luminance(frame.sun_illuminance) * saturate(dot(frame.to_sun, up)) / PI * sunlight_at(position, up);
    float share = sun / max(sun + luminance(sky_diffuse(up)), 1e-6);
    float strength = water.caustics_brightness * ramp(0.0, 0.35, depth) * ramp(water.caustics_fade, 0.0, depth);
    return max(1.0 + 3.2 * pattern * strength * share, 0.0);
}

// The share of daylight that reaches a depth.
float daylight_at(float depth) { return saturate(1.0 - (depth - water.lighting_offset) / water.fog_lighting_depth); }

// FogColor * Sun^(1 / FogSunLighting) + FogColor * Sky^(1 / FogEnvironmentLighting), where the sun
// and the sky are what a white floor at that depth would show of each.
vec3 fog_color(float depth, vec3 up) {
    vec3 sun = frame.sun_illuminance * (saturate(dot(frame.to_sun, up)) / PI * daylight_at(depth));
    vec3 sky = sky_diffuse(up) * daylight_at(depth);
    // The power of zero is undefined.
    vec3 light = pow(max(sun, 1e-30), vec3(1.0 / water.fog_sun_lighting)) * sign(sun)
        + pow(max(sky, 1e-30), vec3(1.0 / water.fog_environment_lighting)) * sign(sky);
    return water.fog_color * min(light, 1000.0);
}

// The share of the view that is left after this many metres.
float through_fog(float metres) { return exp(-3.0 * metres / water.fog_transparency); }

#endif
