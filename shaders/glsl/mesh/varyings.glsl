// What passes from a mesh's vertices to its fragments. The includer defines VARYING as `in`
// or `out`. Each variant writes only those that it reads.
#ifndef MESH_VARYINGS_GLSL
#define MESH_VARYINGS_GLSL

layout(location = 0) VARYING vec3 v_position;
layout(location = 1) VARYING vec3 v_normal;
layout(location = 2) VARYING vec4 v_tangent;
// Both sets.
layout(location = 3) VARYING vec4 v_uv;
layout(location = 4) VARYING vec4 v_color;
// The size of the mesh's unit, in metres.
layout(location = 5) flat VARYING float v_scale;
// On the undamaged body, in its space; and the strain there.
layout(location = 6) VARYING vec4 v_body_position;
// In the lattice; and the share of the body's height.
layout(location = 7) VARYING vec4 v_body_place;
layout(location = 8) flat VARYING vec4 v_body_slot;

#endif
