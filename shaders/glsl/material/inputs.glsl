// A glTF material's parameters and textures.
#ifndef MATERIAL_INPUTS_GLSL
#define MATERIAL_INPUTS_GLSL

#include <Material>
#include "material/slots.glsl"
#include "mesh/varyings.glsl"

uniform MaterialBlock { Material material; };
uniform sampler2D base_color_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;
uniform sampler2D clearcoat_map;
uniform sampler2D clearcoat_roughness_map;
uniform sampler2D clearcoat_normal_map;
uniform sampler2D transmission_map;
uniform sampler2D film_map;
uniform sampler2D film_thickness_map;
uniform sampler2D thickness_map;

// White for a slot with no texture.
vec4 read_map(sampler2D map, uint slot) {
    if (!HAS_MAP(slot)) return vec4(1.0);
    vec4 u_row = material.u_rows[slot];
    vec3 uv = vec3(HAS(SECOND_UV_SET) ? mix(v_uv.xy, v_uv.zw, u_row.w) : v_uv.xy, 1.0);
    return texture(map, vec2(dot(u_row.xyz, uv), dot(material.v_rows[slot].xyz, uv)));
}

vec4 base_color() {
    vec4 color = material.base_color * read_map(base_color_map, BASE_COLOR_SLOT);
    return HAS(VERTEX_COLORS) ? color * v_color : color;
}

#endif
