// Each thread moves one run's commands up against those of the runs before it in its batch.

#include "cull/command.glsl"

layout(local_size_x = 64) in;

readonly buffer RunCommands { Command run_commands[]; };
readonly buffer RunLods { uint run_lods[]; };
writeonly buffer Commands { Command commands[]; };
// A batch's count is at the index of its first run.
writeonly buffer Counts { uint counts[]; };
// The low and the high half of one number.
buffer Triangles { uint triangles[2]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.run_count) return;
    uint batch_start = runs[index].batch_start;

    uint count = 0;
    for (uint earlier = batch_start; earlier < index; earlier++) count += bitCount(run_lods[earlier]);

    uint drawn = 0;
    for (uint levels = run_lods[index]; levels != 0; levels &= levels - 1) {
        Command command = run_commands[index * MAX_LODS + findLSB(levels)];
        commands[batch_start * MAX_LODS + count++] = command;
        drawn += command.index_count / 3 * command.instance_count;
    }
    if (drawn > 0 && atomicAdd(triangles[0], drawn) > ~drawn) atomicAdd(triangles[1], 1);

    bool is_last = index + 1 == params.run_count || runs[index + 1].batch_start != batch_start;
    if (is_last) counts[batch_start] = count;
}
