// One stage of a bitonic sort. Entries past the end count as greater than all others.

#include <SortParams>

layout(local_size_x = SORT_BLOCK / 2) in;
uniform Params { SortParams params; };
buffer Order { uvec2 order[]; };

shared uvec2 block[SORT_BLOCK];

// The two entries that a thread compares. A merge begins by comparing a run's halves end to end.
uvec2 pair_of(uint thread, uint span, bool begins_merge) {
    uint middle = span / 2, within = thread & (middle - 1), low = 2 * (thread - within) + within;
    return uvec2(low, begins_merge ? low ^ (span - 1) : low + middle);
}

// Ties go by thread, so the order is the same every time.
bool is_greater(uvec2 a, uvec2 b) { return a.x > b.x || a.x == b.x && a.y > b.y; }

void sort_block() {
    uint first = gl_WorkGroupID.x * SORT_BLOCK, thread = gl_LocalInvocationID.x;
    for (uint at = thread; at < SORT_BLOCK; at += SORT_BLOCK / 2) {
        block[at] = first + at < params.count ? order[first + at] : uvec2(~0u);
    }
    bool is_unsorted = params.begins_merge != 0;
    for (uint merged = is_unsorted ? 2 : SORT_BLOCK; merged <= SORT_BLOCK; merged *= 2) {
        for (uint span = merged; span > 1; span /= 2) {
            barrier();
            uvec2 pair = pair_of(thread, span, is_unsorted && span == merged);
            uvec2 low = block[pair.x], high = block[pair.y];
            if (is_greater(low, high)) {
                block[pair.x] = high;
                block[pair.y] = low;
            }
        }
    }
    barrier();
    for (uint at = thread; at < SORT_BLOCK && first + at < params.count; at += SORT_BLOCK / 2) order[first + at] = block[at];
}

void main() {
    if (params.span == SORT_BLOCK) {
        sort_block();
        return;
    }
    uvec2 pair = pair_of(gl_GlobalInvocationID.x, params.span, params.begins_merge != 0);
    if (pair.y >= params.count) return;
    uvec2 low = order[pair.x], high = order[pair.y];
    if (is_greater(low, high)) {
        order[pair.x] = high;
        order[pair.y] = low;
    }
}
