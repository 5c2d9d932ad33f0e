// Whether an instance's piece is in view, and at which level of detail.
#ifndef CULL_JUDGE_GLSL
#define CULL_JUDGE_GLSL

#include <CullParams>
#include <CullView>
#include <Instance>
#include <Lod>
#include <Piece>
#include <Placement>
#include <Run>
#include "common/math.glsl"
#include "cull/command.glsl"

uniform Params { CullParams params; };
uniform View { CullView view; };
readonly buffer Runs { Run runs[]; };
readonly buffer Instances { Instance instances[]; };
readonly buffer Pieces { Piece pieces[]; };
readonly buffer Lods { Lod lods[]; };
writeonly buffer Placements { Placement placements[]; };
writeonly buffer RunCommands { Command run_commands[]; };
// A bit for each level that has a command.
writeonly buffer RunLods { uint run_lods[]; };
// The low and the high half of one number.
buffer Triangles { uint triangles[2]; };

const uint CULLED = MAX_LODS;

// An edge this long, in metres, can miss the shape of a dent altogether, and then strays from
// it by this share of the dent's depth.
const float DENT_WIDTH = 0.8;
const float DENT_RELIEF = 0.15;

mat3x4 compose(mat3x4 outer, mat3x4 inner) {
    mat3x4 moved = mat3x4(0, 0, 0, outer[0].w, 0, 0, 0, outer[1].w, 0, 0, 0, outer[2].w);
    return inner * mat3(outer) + moved;
}

// How far a box, whose half sides are the columns of `axes`, reaches along a direction.
float reach(mat3 axes, vec3 direction) { return dot(abs(direction * axes), vec3(1.0)); }

bool is_in_view(vec3 center, mat3 axes, float margin) {
    float least = center.y + reach(axes, vec3(0, 1, 0)) - view.floor;
    for (uint i = 0; i < MAX_CULL_PLANES; i++) {
        vec4 plane = view.planes[i];
        least = min(least, dot(plane, vec4(center, 1.0)) + reach(axes, plane.xyz));
    }
    return least + margin >= 0.0;
}

uint choose_lod(Run run, float scale, float allowed_error, float max_dent) {
    uint level = 0;
    while (level + 1 < run.lod_count) {
        Lod next = lods[run.first_lod + level + 1];
        float missed_dent = min(square(next.edge_length * scale / DENT_WIDTH), 1.0) * max_dent;
        if (next.error * scale + missed_dent * DENT_RELIEF >= allowed_error) break;
        level++;
    }
    return lods[run.first_lod + level].index_count > 0 ? level : CULLED;
}

uint judge(Run run, Piece piece, mat3x4 world_from_geometry, float max_dent) {
    mat3 basis = linear_part(world_from_geometry);
    vec3 center = vec4(piece.center, 1.0) * world_from_geometry;
    vec3 size = piece.half_size;
    mat3 axes = mat3(basis[0] * size.x, basis[1] * size.y, basis[2] * size.z);
    if (!is_in_view(center, axes, max_dent + run.waves_radius)) return CULLED;

    vec3 world_half_size = abs(axes[0]) + abs(axes[1]) + abs(axes[2]);
    float nearest = length(max(abs(center - view.eye) - world_half_size, 0.0));
    float scale = max(length(basis[0]), max(length(basis[1]), length(basis[2])));
    return choose_lod(run, scale, dot(view.allowed_error, vec2(1.0, nearest)), max_dent);
}

// Returns the level, or CULLED.
uint choose(Run run, uint instance, out mat3x4 world_from_geometry) {
    Piece piece = pieces[run.piece];
    world_from_geometry = compose(instances[instance].world_from_local, piece.local_from_geometry);
    return judge(run, piece, world_from_geometry, instances[instance].max_dent);
}

void place(Run run, uint placement, uint instance, mat3x4 world_from_geometry) {
    placements[placement] = Placement(world_from_geometry, vec2(0.0), run.waves_radius, instance);
}

// Draws `count` placements, from `first` on, at one level of the run with this index.
void add_command(uint index, Run run, uint level, uint first, uint count) {
    Lod lod = lods[run.first_lod + level];
    Command command = Command(lod.index_count, count, lod.first_index, pieces[run.piece].vertex_offset, first);
    run_commands[index * MAX_LODS + level] = command;
    uint drawn = triangle_count(command);
    if (atomicAdd(triangles[0], drawn) > ~drawn) atomicAdd(triangles[1], 1);
}

#endif
