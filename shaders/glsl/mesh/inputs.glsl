// A mesh's vertex streams, as renderer/src/passes/meshes.rs lays them out.
#ifndef MESH_INPUTS_GLSL
#define MESH_INPUTS_GLSL

#ifdef GL_VERTEX_SHADER
#define INPUT(place) layout(location = place) in
// Two draws of one mesh must cover the same samples.
invariant gl_Position;
#else
#define INPUT(place)
#endif

INPUT(0) mat3x4 in_world_from_geometry;
INPUT(3) uint in_instance;
INPUT(15) float in_waves_radius;
INPUT(4) vec3 in_position;

#ifndef POSITIONS_ONLY
INPUT(5) vec2 in_octahedral_normal;
INPUT(6) vec4 in_tangent;
INPUT(7) vec2 in_uv0;
INPUT(8) vec2 in_uv1;
INPUT(9) vec4 in_color_root;

vec3 vertex_normal() {
    vec3 normal = vec3(in_octahedral_normal, 1.0 - dot(abs(in_octahedral_normal), vec2(1.0)));
    float fold = max(-normal.z, 0.0);
    normal.xy += mix(vec2(fold), vec2(-fold), greaterThanEqual(normal.xy, vec2(0.0)));
    return normal;
}

vec4 vertex_color() { return vec4(in_color_root.rgb * in_color_root.rgb, in_color_root.a); }
#endif

vec3 rest_position() { return vec4(in_position, 1.0) * in_world_from_geometry; }

#endif
