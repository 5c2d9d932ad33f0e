// A work group takes one run of several instances, and each thread one of them. The group writes
// a draw command for each level of detail that it uses.

#include "cull/judge.glsl"

layout(local_size_x = RUN_LENGTH) in;

readonly buffer CrowdedRuns { uint crowded_runs[]; };

shared uint chosen[RUN_LENGTH];

void main() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (group >= crowded_runs.length()) return;
    uint index = crowded_runs[group], lane = gl_LocalInvocationIndex;
    Run run = runs[index];

    mat3x4 world_from_geometry;
    uint level = lane < run.instance_count ? choose(run, run.first_instance + lane, world_from_geometry) : CULLED;
    chosen[lane] = level;
    barrier();
    if (level == CULLED && lane > 0) return;

    // Placements are sorted by level, and then keep the order of their instances.
    uint finer = 0, alike = 0, rank = 0, levels = 0;
    for (uint other = 0; other < run.instance_count; other++) {
        uint theirs = chosen[other];
        finer += uint(theirs < level);
        alike += uint(theirs == level);
        rank += uint(theirs == level && other < lane);
        levels |= 1u << theirs;
    }
    if (lane == 0) run_lods[index] = levels & ~(1u << CULLED);
    if (level == CULLED) return;

    uint first = run.first_placement + finer;
    place(run, first + rank, run.first_instance + lane, world_from_geometry);
    if (rank == 0) add_command(index, run, level, first, alike);
}
