// Numbers a view's triangles: each run starts where those before it end. One work group does
// it all, with a stretch of runs for each thread.

#include <CullParams>
#include "cull/selection.glsl"

const uint THREADS = 128;
layout(local_size_x = THREADS) in;

uniform Params { CullParams params; };
buffer RunStarts { uint run_starts[]; };

shared uint totals[THREADS];

// Triangles past the last number are left out, rather than given the numbers of others.
const uint LAST_NUMBER = 0xF0000000u;
uint capped_sum(uint a, uint b) { return a + min(b, LAST_NUMBER - a); }

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint stretch = params.run_count / THREADS + 1;
    uint first = thread * stretch, end = min(first + stretch, params.run_count + 1);

    uint total = 0;
    for (uint run = first; run < end; run++) {
        run_starts[run] = total;
        for (uint levels = run < params.run_count ? run_lods[run] : 0; levels != 0; levels &= levels - 1) {
            total = capped_sum(total, triangle_count(run_commands[run * MAX_LODS + findLSB(levels)]));
        }
    }
    totals[thread] = total;
    barrier();

    uint before = 0;
    for (uint other = 0; other < thread; other++) before = capped_sum(before, totals[other]);
    for (uint run = first; run < end; run++) run_starts[run] = capped_sum(before, run_starts[run]);
}
