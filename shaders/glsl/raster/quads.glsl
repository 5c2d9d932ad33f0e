// The work of shading, sorted by batch. As in hardware, each triangle is shaded once in every
// quad of 2x2 pixels where it shows. Such a job is named by the first of its samples.
#ifndef RASTER_QUADS_GLSL
#define RASTER_QUADS_GLSL

#include "raster/target.glsl"

struct JobRange {
    uint first;
    uint count;
};

// One for each batch. The count of one more holds their sum.
buffer JobRanges { JobRange job_ranges[]; };
buffer Jobs { uint jobs[]; };

uint id_at(uint sample_index) { return uint(visibility[sample_index]); }

ivec2 quad_pixel(ivec2 quad, uint lane) { return quad * 2 + ivec2(lane & 1, lane >> 1); }

bool is_inside(ivec2 pixel) { return all(lessThan(pixel, target.size)); }

#endif
