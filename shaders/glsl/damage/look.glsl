// Paints a body's damage over its material. The lattice says how much there is, and noise
// shapes it.
#ifndef DAMAGE_LOOK_GLSL
#define DAMAGE_LOOK_GLSL

#include "common/features.glsl"
#include "damage/dirt.glsl"
#include "damage/lattice.glsl"
#include "damage/paint.glsl"
#include "looks/dirt.glsl"
#include "mesh/varyings.glsl"

// Layer 0 is dust, mud, snow and wet. Layer 1 is the cover and direction of scratches.
// Layer 2 is the rank of each kind of dirt.
uniform sampler2DArray coating_atlas;

// A pixel's width and height together, in metres, beyond which drops and splashes blur away.
const float DISTANT_PIXEL = 0.05;

vec4 coating(float layer) { return sample_lattice(coating_atlas, layer, v_body_place.xyz, v_body_slot); }

// Each channel's place in the stack, from 0 at the bottom to 3.
vec4 layer_order() {
    if (!HAS(DIRT_ORDER)) return vec4(0.0, 1.0, 2.0, 3.0);
    vec4 heights = 255.0 * unpackUnorm4x8(v_body_extras.y);
    if (HAS(DIRT_RANKS)) heights += round(coating(2.0) * float(RANK_HEIGHT) / 4.0) * 4.0;
    return step(heights.yzwx, heights) + step(heights.zwxy, heights) + step(heights.wxyz, heights);
}

// Adds the gradients of the thickness of the dirt, and of the water.
void paint_dirt(inout Surface surface, vec3 normal, inout vec3 gradient, inout vec3 water_gradient) {
    vec3 position = v_body_position.xyz;
    // A wheel turns, so no side of it is the lowest or faces up.
    vec4 amounts = HAS(WHEEL_DIRT) ? unpackUnorm4x8(v_body_extras.x) : coating(0.0);
    float height = HAS(WHEEL_DIRT) ? 0.35 : v_body_place.w, upward = HAS(WHEEL_DIRT) ? 0.3 : normal.y;
    vec4 order = layer_order();
    if (paint_custom_dirt(surface, amounts, order, position, height)) return;

#ifdef SEE_THROUGH
    // Glass is blended layer on layer, so where a pixel is too wide to show relief it gets none.
    if (!HAS(DIRT_ORDER) && length(dFdxCoarse(position)) + length(dFdyCoarse(position)) > DISTANT_PIXEL) {
        Grime distant = distant_grime_at(position, height, upward);
        add_dust(surface, distant, amounts.x);
        add_mud(surface, distant, amounts.y);
        add_snow(surface, distant, amounts.z);
        soak(surface, distant, amounts.w);
        return;
    }
#endif
    Grime grime = grime_at(position, height, upward);
    // In the channels' own order, one round paints them all.
    for (float place = 0.0; place < (HAS(DIRT_ORDER) ? 4.0 : 1.0); place++) {
        bvec4 is_due = HAS(DIRT_ORDER) ? equal(order, vec4(place)) : bvec4(true);
        // Layers take derivatives, so neighbouring pixels must not branch apart.
        vec4 due = amounts * vec4(is_due);
        add_dust(surface, grime, due.x);
        gradient += RELIEF * add_mud(surface, grime, due.y);
        gradient += RELIEF * add_snow(surface, grime, due.z);
        water_gradient += RELIEF * add_wet(surface, grime, position, due.w);
    }
}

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
    if (HAS(DIRT)) paint_dirt(surface, normal, gradient, water_gradient);
    mat3 to_slope = slope_from_gradient(v_position, position, normal);
    surface.normal = bumped(surface.normal, to_slope * (gradient + 0.3 * water_gradient));
    surface.coat_normal = bumped(surface.coat_normal, to_slope * (gradient + water_gradient));
}

#endif
