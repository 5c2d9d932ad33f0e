// Does a batch's jobs with the fragment shader that was included after
// raster/fragment_stage.glsl.
#ifndef RASTER_SHADE_GLSL
#define RASTER_SHADE_GLSL

#undef main

#include "resolve/samples.glsl"

layout(rgba16f) writeonly uniform SceneImage color;
layout(r32f) writeonly uniform SceneImage depths;

#define AT_CORNER(value, corner) subgroupQuadBroadcast(value, corner)
#define INTERPOLATE(place, type, name) \
    name = AT_CORNER(name, 0) + (AT_CORNER(name, 1) - AT_CORNER(name, 0)) * weights.y \
        + (AT_CORNER(name, 2) - AT_CORNER(name, 0)) * weights.z;
#define TAKE_FIRST(place, type, name) name = AT_CORNER(name, 0);

// Turns the varyings of the three corners, which the quad's first three threads hold, into
// those at the middle of each thread's pixel.
void interpolate(ivec2 pixel) {
    vec2 middle = vec2(pixel) + 0.5;
    vec2 ndc = middle / target.image_size * 2.0 - 1.0;
    mat4x3 clip = transpose(mat3x4(AT_CORNER(gl_Position, 0), AT_CORNER(gl_Position, 1), AT_CORNER(gl_Position, 2)));
    // Found without dividing by w, so they are in perspective and hold for clipped triangles.
    vec3 weights = cross(clip[0] - ndc.x * clip[3], clip[1] - ndc.y * clip[3]);
    is_front_facing = batch.front_only != 0 || dot(weights, clip[3]) * batch.front_sign > 0.0;
    float sum = dot(weights, vec3(1.0));
    weights = abs(sum) > 1e-30 ? weights / sum : vec3(1.0 / 3.0);
    float w = dot(weights, clip[3]);
    fragment_place = vec4(middle, dot(weights, clip[2]) / w, 1.0 / w);
    FOR_EACH_VARYING(INTERPOLATE, TAKE_FIRST)
}

void write_samples(ivec2 pixel, uint id) {
    for (int i = 0; i < SAMPLES; i++) {
        if (id_at(first_sample(pixel) + i) != id) continue;
        imageStore(color, AT_SAMPLE(pixel, i), out_color);
#ifdef STORES_DEPTH
        imageStore(depths, AT_SAMPLE(pixel, i), vec4(stored_depth(first_sample(pixel) + i)));
#endif
    }
}

void main() {
    uint thread = gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    JobRange range = job_ranges[batch.index];
    for (uint index = thread / 4; index < range.count; index += THREAD_COUNT / 4) {
        uint job = jobs[range.first + index], id = id_at(job);
        int place = int(job / SAMPLES);
        ivec2 pixel = quad_pixel(ivec2(place % target.size.x, place / target.size.x) / 2, thread & 3);

        shade_corner(find_triangle(id - 1), min(thread & 3, 2));
        interpolate(pixel);
        is_discarded = false;
        run_fragment_shader();
        if (is_inside(pixel) && !is_discarded) write_samples(pixel, id);
    }
}

#endif
