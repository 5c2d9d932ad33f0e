// Each thread takes one run that has a single instance, as most scenery and all glass has.

#include "cull/judge.glsl"

layout(local_size_x = 64) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.run_count || runs[index].instance_count > 1) return;
    Run run = runs[index];
    mat3x4 world_from_geometry;
    uint level = choose(run, run.first_instance, world_from_geometry);
    run_lods[index] = level == CULLED ? 0 : 1u << level;
    if (level == CULLED) return;
    place(run, run.first_placement, run.first_instance, world_from_geometry);
    add_command(index, run, level, run.first_placement, 1);
}
