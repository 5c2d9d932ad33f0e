// Spacers that cut water away, and decals that lie on it.
#ifndef WATER_VOLUMES_GLSL
#define WATER_VOLUMES_GLSL

#include <Volume>
#include "water/inputs.glsl"

readonly buffer Spacers { Volume spacers[]; };
readonly buffer Decals { Volume decals[]; };
uniform sampler2DArray decal_maps;

bool is_cut_out(vec3 position) {
    if (!HAS(SPACERS)) return false;
    bool is_inside = false;
    for (int i = 0; i < spacers.length(); i++) {
        vec3 place = vec4(position, 1.0) * spacers[i].unit_from_world;
        is_inside = is_inside || (spacers[i].is_round != 0 ? length(place) : max_component(abs(place))) < 1.0;
    }
    return is_inside;
}

// Premultiplied colour. Later decals lie on earlier ones.
vec4 decals_at(vec3 position, vec3 slope) {
    vec4 sum = vec4(0.0);
    if (!HAS(DECALS)) return sum;
    position += slope * water.diffuse_distortion;
    vec3 across = dFdx(position), down = dFdy(position);
    for (int i = 0; i < decals.length(); i++) {
        mat3x4 unit_from_world = decals[i].unit_from_world;
        vec3 place = vec4(position, 1.0) * unit_from_world;
        if ((decals[i].mask & water.material_mask) == 0 || max_component(abs(place)) >= 1.0) continue;
        vec4 color = textureGrad(decal_maps, vec3(place.xz * 0.5 + 0.5, decals[i].layer),
            0.5 * (vec4(across, 0.0) * unit_from_world).xz, 0.5 * (vec4(down, 0.0) * unit_from_world).xz);
        sum = color + sum * (1.0 - color.a);
    }
    return sum;
}

#endif
