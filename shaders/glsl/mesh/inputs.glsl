// A mesh's vertex streams, as renderer/src/passes/meshes.rs lays them out.
#ifndef MESH_INPUTS_GLSL
#define MESH_INPUTS_GLSL

layout(location = 0) in mat3x4 in_world_from_geometry;
layout(location = 3) in uint in_instance;
layout(location = 4) in vec3 in_position;

#ifndef POSITIONS_ONLY
layout(location = 5) in vec2 in_octahedral_normal;
layout(location = 6) in vec4 in_tangent;
layout(location = 7) in vec2 in_uv0;
layout(location = 8) in vec2 in_uv1;
layout(location = 9) in vec4 in_color_root;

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
