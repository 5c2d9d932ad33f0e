// glTF's metallic-roughness material, with clear coat, transmission and iridescence.
#ifndef MATERIAL_GLTF_GLSL
#define MATERIAL_GLTF_GLSL

#include "common/math.glsl"
#include "material/inputs.glsl"
#include "material/surface.glsl"

vec3 mapped_normal(sampler2D map, uint slot, float scale, vec3 normal) {
    if (!HAS_MAP(slot)) return normal;
    vec3 local = (read_map(map, slot).xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    vec3 bitangent = cross(normal, v_tangent.xyz) * v_tangent.w;
    return safe_normalize(mat3(v_tangent.xyz, bitangent, normal) * local);
}

Surface material_surface() {
    vec4 color = base_color();
    vec4 metallic_roughness = read_map(metallic_roughness_map, METALLIC_ROUGHNESS_SLOT);
    vec3 normal = safe_normalize(v_normal);
    float side = gl_FrontFacing ? 1.0 : -1.0;

    Surface surface;
    surface.color = color.rgb;
    surface.alpha = HAS(ALPHA_MASK | ALPHA_BLEND) ? color.a : 1.0;
    surface.metallic = material.metallic * metallic_roughness.b;
    surface.roughness = material.roughness * metallic_roughness.g;
    surface.normal = side * mapped_normal(normal_map, NORMAL_SLOT, material.normal_scale, normal);
    surface.reflectance = material.reflectance;
    surface.occlusion = mix(1.0, read_map(occlusion_map, OCCLUSION_SLOT).r, material.occlusion_strength);
    surface.emissive = material.emissive * read_map(emissive_map, EMISSIVE_SLOT).rgb;
    surface.transmission =
        HAS(TRANSMISSION) ? material.transmission * read_map(transmission_map, TRANSMISSION_SLOT).r : 0.0;
    surface.coat = HAS(CLEARCOAT) ? material.clearcoat * read_map(clearcoat_map, CLEARCOAT_SLOT).r : 0.0;
    surface.coat_roughness =
        material.clearcoat_roughness * read_map(clearcoat_roughness_map, CLEARCOAT_ROUGHNESS_SLOT).g;
    surface.coat_normal = side
        * mapped_normal(clearcoat_normal_map, CLEARCOAT_NORMAL_SLOT, material.clearcoat_normal_scale, normal);
    float film_depth = read_map(film_thickness_map, FILM_THICKNESS_SLOT).g;
    surface.film = vec3(material.film * read_map(film_map, FILM_SLOT).r, material.film_ior,
        mix(material.film_thickness.x, material.film_thickness.y, film_depth));
    return surface;
}

#endif
