// The triangles of one view, which are numbered in the order that hardware would draw them.
#ifndef RASTER_TRIANGLE_GLSL
#define RASTER_TRIANGLE_GLSL

#include <Placement>
#include "cull/selection.glsl"
#include "raster/target.glsl"

// The vertex shader becomes a function that reads and writes globals.
vec4 clip_position;
#define gl_Position clip_position
#define main run_vertex_shader
#include "mesh/mesh.vert"
#undef main

// The number of each run's first triangle, and last the number of them all.
readonly buffer RunStarts { uint run_starts[]; };
readonly buffer Placements { Placement placements[]; };
readonly buffer Indices { uint indices[]; };
readonly buffer Positions { float positions[]; };
readonly buffer Attributes { uint attributes[]; };

struct Triangle {
    uint placement;
    uint first_index;
    int vertex_offset;
};

// The triangle must be one of the batch's.
Triangle find_triangle(uint number) {
    uint run = batch.first_run;
    for (uint end = batch.end_run; end - run > 1;) {
        uint middle = (run + end) / 2;
        if (run_starts[middle] <= number) run = middle; else end = middle;
    }
    uint index = number - run_starts[run];
    Command command;
    for (uint levels = run_lods[run]; levels != 0; levels &= levels - 1) {
        command = run_commands[run * MAX_LODS + findLSB(levels)];
        if (index < triangle_count(command)) break;
        index -= triangle_count(command);
    }
    uint each = command.index_count / 3;
    return Triangle(command.first_instance + index / each, command.first_index + index % each * 3, command.vertex_offset);
}

// Does for one corner what vertex input does, by the layouts in renderer/src/passes/meshes.rs.
void shade_corner(Triangle triangle, uint corner) {
    uint vertex = indices[triangle.first_index + corner] + triangle.vertex_offset;
    in_world_from_geometry = placements[triangle.placement].world_from_geometry;
    in_instance = placements[triangle.placement].instance;
    in_waves_radius = placements[triangle.placement].waves_radius;
    in_position = vec3(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]);
    uint word = vertex * 6;
    in_octahedral_normal = unpackSnorm2x16(attributes[word]);
    in_tangent = unpackSnorm4x8(attributes[word + 1]);
    in_uv0 = uintBitsToFloat(uvec2(attributes[word + 2], attributes[word + 3]));
    in_uv1 = unpackHalf2x16(attributes[word + 4]);
    in_color_root = unpackUnorm4x8(attributes[word + 5]);
    run_vertex_shader();
}

#endif
