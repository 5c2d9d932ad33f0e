// Each thread gives one batch a range as long as its count of jobs, and empties it for listing.

#include "raster/quads.glsl"

layout(local_size_x = 64) in;

void main() {
    uint batch = gl_GlobalInvocationID.x, sum = job_ranges.length() - 1;
    if (batch < sum) job_ranges[batch] = JobRange(atomicAdd(job_ranges[sum].count, job_ranges[batch].count), 0);
}
