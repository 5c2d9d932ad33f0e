// What passes from a mesh's vertices to its fragments. Each variant writes only those that it
// reads.
#ifndef MESH_VARYINGS_GLSL
#define MESH_VARYINGS_GLSL

#define FOR_EACH_VARYING(SMOOTH, FLAT) \
    SMOOTH(0, vec3, v_position) \
    SMOOTH(1, vec3, v_normal) \
    SMOOTH(2, vec4, v_tangent) \
    /* Both sets. */ \
    SMOOTH(3, vec4, v_uv) \
    SMOOTH(4, vec4, v_color) \
    /* The size of the mesh's unit, in metres. */ \
    FLAT(5, float, v_scale) \
    /* On the undamaged body, in its space; and the strain there. */ \
    SMOOTH(6, vec4, v_body_position) \
    /* In the lattice; and the share of the body's height. */ \
    SMOOTH(7, vec4, v_body_place) \
    FLAT(8, vec4, v_body_slot) \
    /* A wheel's dirt, the heights of the layers, the first broken pane and their number. */ \
    FLAT(9, uvec4, v_body_extras) \
    /* As the instance has it. */ \
    FLAT(10, vec3, v_figure)

#if defined(GL_VERTEX_SHADER)
#define DECLARE_SMOOTH(place, type, name) layout(location = place) out type name;
#define DECLARE_FLAT(place, type, name) layout(location = place) flat out type name;
#elif defined(GL_FRAGMENT_SHADER)
#define DECLARE_SMOOTH(place, type, name) layout(location = place) in type name;
#define DECLARE_FLAT(place, type, name) layout(location = place) flat in type name;
#else
#define DECLARE_SMOOTH(place, type, name) type name;
#define DECLARE_FLAT(place, type, name) type name;
#endif

FOR_EACH_VARYING(DECLARE_SMOOTH, DECLARE_FLAT)

#endif
