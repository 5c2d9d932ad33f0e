// Dents: the one deformation that the colour and shadow passes share.
#ifndef DAMAGE_DEFORM_GLSL
#define DAMAGE_DEFORM_GLSL

#include <Instance>
#include "common/math.glsl"
#include "damage/lattice.glsl"

readonly buffer Instances { Instance instances[]; };
// Layer 0 is the offset and the strain. Layers 1 to 3 are the offset's derivatives.
uniform sampler2DArray dent_atlas;

// A point of an undamaged body.
struct BodyPoint {
    // In the body's space.
    vec3 position;
    // For `sample_lattice`.
    vec3 place;
    vec4 slot;
    // 0 at the body's lowest point, 1 at its highest.
    float height;
    mat3 body_from_world;
};

BodyPoint locate_on_body(uint instance, vec3 world_position) {
    Instance body = instances[instance];
    vec3 position = vec4(world_position, 1.0) * body.body_from_world;
    vec3 place = clamp((position - body.lattice_min) * body.cells_per_metre, vec3(0.0), body.last_node);
    vec4 slot = vec4(body.atlas_x, body.atlas_y, body.last_node.x + 1.0, body.last_node.z);
    return BodyPoint(position, place, slot, place.y / body.last_node.y, linear_part(body.body_from_world));
}

// How far the point has moved in world space, and how strained the metal round it is.
vec4 dent_at(BodyPoint point) {
    vec4 dent = sample_lattice(dent_atlas, 0.0, point.place, point.slot);
    return vec4(inverse(point.body_from_world) * dent.xyz, dent.w);
}

// What the dent does to world-space directions at the point.
mat3 bend_at(BodyPoint point) {
    mat3 slope = mat3(
        sample_lattice(dent_atlas, 1.0, point.place, point.slot).xyz,
        sample_lattice(dent_atlas, 2.0, point.place, point.slot).xyz,
        sample_lattice(dent_atlas, 3.0, point.place, point.slot).xyz);
    return mat3(1.0) + inverse(point.body_from_world) * slope * point.body_from_world;
}

#endif
