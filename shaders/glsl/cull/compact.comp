// Each thread moves one run's commands up against those of the runs before it in its batch.

#include <CullParams>
#include <Run>
#include "cull/selection.glsl"

layout(local_size_x = 64) in;

uniform Params { CullParams params; };
readonly buffer Runs { Run runs[]; };
writeonly buffer Commands { Command commands[]; };
// A batch's count is at the index of its first run.
writeonly buffer Counts { uint counts[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.run_count) return;
    uint batch_start = runs[index].batch_start;

    uint count = 0;
    for (uint earlier = batch_start; earlier < index; earlier++) count += bitCount(run_lods[earlier]);

    for (uint levels = run_lods[index]; levels != 0; levels &= levels - 1) {
        commands[batch_start * MAX_LODS + count++] = run_commands[index * MAX_LODS + findLSB(levels)];
    }

    bool is_last = index + 1 == params.run_count || runs[index + 1].batch_start != batch_start;
    if (is_last) counts[batch_start] = count;
}
