// Lighting a surface by point and spot lights, as KHR_lights_punctual defines them.
#ifndef LIGHTING_LAMPS_GLSL
#define LIGHTING_LAMPS_GLSL

#include "common/features.glsl"
#include "common/frame.glsl"
#include "lighting/brdf.glsl"
#include "lighting/lamp_grid.glsl"
#include "material/surface.glsl"

readonly buffer LampCells { uint lamp_cells[]; };

vec3 light_of(Lamp lamp, Surface surface, vec3 position, vec3 to_eye) {
    vec3 offset = lamp.position - position, to_lamp = safe_normalize(offset);
    float squared = max(dot(offset, offset), 1e-6);
    float fade = saturate(1.0 - square(squared / square(lamp.range)));
    float beam = square(saturate(lamp.cone_offset - dot(lamp.direction, to_lamp) * lamp.cone_scale));

    vec3 halfway = safe_normalize(to_eye + to_lamp);
    float v_dot_h = saturate(dot(to_eye, halfway));
    vec3 mirrored = fresnel(mix(vec3(surface.reflectance), surface.color, surface.metallic), v_dot_h);
    vec3 diffuse = surface.color * (1.0 - mirrored) * ((1.0 - surface.metallic) * (1.0 - surface.transmission));
    vec3 response = diffuse * (saturate(dot(surface.normal, to_lamp)) / PI)
        + mirrored * highlight(surface.roughness, surface.normal, to_eye, to_lamp, halfway);
    if (HAS(CLEARCOAT | DIRT)) {
        float glint = highlight(surface.coat_roughness, surface.coat_normal, to_eye, to_lamp, halfway);
        response = mix(response, vec3(glint), surface.coat * fresnel(vec3(0.04), v_dot_h).x);
    }
    return response * lamp.intensity * (fade * beam / squared);
}

vec3 lamplight(Surface surface, vec3 position, vec3 to_eye) {
    vec3 place = vec3(uv_of(position), slice_at_depth(depth_of(position)));
    uint first = first_lamp_word(uvec3(clamp(place * LAMP_CELLS, vec3(0.0), LAMP_CELLS - 1.0)));
    vec3 light = vec3(0.0);
    for (uint words = place.z < 1.0 ? lamp_cells[first] : 0; words != 0; words &= words - 1) {
        uint word = findLSB(words);
        for (uint bits = lamp_cells[first + 1 + word]; bits != 0; bits &= bits - 1) {
            light += light_of(lamps[32 * word + findLSB(bits)], surface, position, to_eye);
        }
    }
    return light;
}

#endif
