// Each thread finds the jobs of one quad. The first pass counts them; with LISTS_JOBS, the second
// writes them to the ranges that raster/reserve.comp has handed out.

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "common/features.glsl"
#include "common/image_pass.glsl"
#include "raster/quads.glsl"

readonly buffer RunStarts { uint run_starts[]; };
// The first run of each batch.
readonly buffer BatchRuns { uint batch_runs[]; };
// For each quad, a bit for each sample that is the first of its triangle.
buffer FirstSamples { uint first_samples[]; };

uint batch_of(uint triangle) {
    uint batch = 0;
    for (uint end = batch_runs.length(); end - batch > 1;) {
        uint middle = (batch + end) / 2;
        if (run_starts[batch_runs[middle]] <= triangle) batch = middle; else end = middle;
    }
    return batch;
}

// Threads with the same batch share one atomic addition, or they would all queue for it.
void add_job(uint batch, uint job) {
    for (bool is_added = false; !is_added;) {
        is_added = batch == subgroupBroadcastFirst(batch);
        if (is_added) {
            uvec4 alike = subgroupBallot(true);
            uint first = 0;
            if (subgroupElect()) first = atomicAdd(job_ranges[batch].count, subgroupBallotBitCount(alike));
            uint place = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(alike);
            if (HAS(LISTS_JOBS)) jobs[job_ranges[batch].first + place] = job;
        }
    }
}

// In a picture of odd size, the last quads repeat their pixels, and so add nothing more.
uint quad_sample(uint index) {
    ivec2 pixel = min(quad_pixel(THREAD_TEXEL, index / SAMPLES), target.size - 1);
    return first_sample(pixel) + index % SAMPLES;
}

uint find_first_samples() {
    uint ids[32], firsts = 0;
    [[unroll]] for (uint i = 0; i < 4 * SAMPLES; i++) {
        ids[i] = id_at(quad_sample(i));
        bool is_new = ids[i] != 0;
        [[unroll]] for (uint earlier = 0; earlier < i; earlier++) is_new = is_new && ids[earlier] != ids[i];
        firsts |= uint(is_new) << i;
    }
    return firsts;
}

void main() {
    if (!is_inside(THREAD_TEXEL * 2)) return;
    uint quad = THREAD_TEXEL.y * ((target.size.x + 1) / 2) + THREAD_TEXEL.x;
    if (!HAS(LISTS_JOBS)) first_samples[quad] = find_first_samples();
    for (uint firsts = first_samples[quad]; firsts != 0; firsts &= firsts - 1) {
        uint job = quad_sample(findLSB(firsts));
        add_job(batch_of(id_at(job) - 1), job);
    }
}
