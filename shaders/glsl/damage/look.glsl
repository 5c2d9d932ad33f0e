// Paints a body's damage over its material. The lattice says how much there is, and noise
// shapes it.
#ifndef DAMAGE_LOOK_GLSL
#define DAMAGE_LOOK_GLSL

#include "common/features.glsl"
#include "damage/dirt.glsl"
#include "damage/lattice.glsl"
#include "damage/paint.glsl"
#include "mesh/varyings.glsl"

// Layer 0 is dust, mud, snow and wet. Layer 1 is the cover and direction of scratches.
uniform sampler2DArray coating_atlas;

vec4 coating(float layer) { return sample_lattice(coating_atlas, layer, v_body_place.xyz, v_body_slot); }

// `normal` is the geometry's own, without maps.
void paint_damage(inout Surface surface, vec3 normal) {
    vec3 position = v_body_position.xyz;
    vec3 gradient = vec3(0.0);
    vec3 water_gradient = vec3(0.0);
#ifndef SEE_THROUGH
    if (HAS(DENTS)) gradient += crumple(surface, position, v_body_position.w);
    if (HAS(SCRATCHES)) {
        vec4 scratches = coating(1.0);
        scratch(surface, position, scratches.x, scratches.y);
    }
#endif
    if (HAS(DIRT)) {
        vec4 amounts = coating(0.0);
        Grime grime = grime_at(position, v_body_place.w, normal.y);
        add_dust(surface, grime, amounts.x);
        gradient += RELIEF * add_mud(surface, grime, amounts.y);
        gradient += RELIEF * add_snow(surface, grime, amounts.z);
        water_gradient = RELIEF * add_wet(surface, grime, position, amounts.w);
    }
    mat3 to_slope = slope_from_gradient(v_position, position, normal);
    surface.normal = bumped(surface.normal, to_slope * (gradient + 0.3 * water_gradient));
    surface.coat_normal = bumped(surface.coat_normal, to_slope * (gradient + water_gradient));
}

#endif
