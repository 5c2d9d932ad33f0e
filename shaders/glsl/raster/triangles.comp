// Each thread projects one triangle of a batch. It draws a small one itself, and leaves a large
// one to raster/tiles.comp.

#include "raster/coverage.glsl"
#include "raster/triangle.glsl"

layout(local_size_x = 64) in;

const int MOST_PIXELS_FOR_ONE_THREAD = 24;
// Corners may lie this many times farther out than the picture's edge before they are clipped.
const float GUARD_BAND = 8.0;
// A corner is inside where its product with a plane is positive. The last is the near plane,
// through which shadow casters pass.
const vec4 CLIP_PLANES[5] = vec4[](vec4(1, 0, 0, GUARD_BAND), vec4(-1, 0, 0, GUARD_BAND),
    vec4(0, 1, 0, GUARD_BAND), vec4(0, -1, 0, GUARD_BAND), vec4(0, 0, -1, 1));
#ifdef SHADOW_MAP
const int CLIP_PLANE_COUNT = 4;
#else
const int CLIP_PLANE_COUNT = 5;
#endif

// As `Depth::Shadow` does in hardware: one texel of slope, and two steps of 16-bit depth.
float shadow_bias(ScreenTriangle t) {
    vec2 slopes = vec2(dot(vec3(t.y.zxy - t.y.yzx), t.depths), dot(vec3(t.x.zxy - t.x.yzx), t.depths));
    return max(abs(slopes.x), abs(slopes.y)) * SUBPIXELS + 2.0 / 65535.0;
}

// Returns false if the list is full.
bool leave_to_tiles(ScreenTriangle t, ivec2 tiles) {
    uvec2 before = unpack32(atomicAdd(large_totals, pack64(uvec2(tiles.x * tiles.y, 1))));
    if (before.y >= large_triangles.length()) return false;
    t.first_tile = before.x;
    large_triangles[before.y] = t;
    return true;
}

void draw(vec4 a, vec4 b, vec4 c, uint id) {
    vec3 w = vec3(a.w, b.w, c.w);
    vec2 half_image = target.image_size * (SUBPIXELS / 2);
    ScreenTriangle t;
    t.id = id;
    t.x = ivec3(round((vec3(a.x, b.x, c.x) / w + 1.0) * half_image.x)) - target.origin.x * SUBPIXELS;
    t.y = ivec3(round((vec3(a.y, b.y, c.y) / w + 1.0) * half_image.y)) - target.origin.y * SUBPIXELS;
    ivec4 bounds = pixel_bounds(t);
    float area = float(edge_areas(t, t.x, t.y)[0]);
    bool is_culled = area == 0.0 || (batch.front_only != 0 && area * batch.front_sign < 0.0);
    if (is_culled || any(greaterThan(bounds.xy, bounds.zw))) return;

    t.depths = vec3(a.z, b.z, c.z) / w / abs(area);
    if (area < 0.0) {
        t.x = t.x.xzy;
        t.y = t.y.xzy;
        t.depths = t.depths.xzy;
    }
    t.depth_bias = 0.0;
#ifdef SHADOW_MAP
    t.depth_bias = shadow_bias(t);
#endif
    ivec2 extent = bounds.zw - bounds.xy + 1;
    bool is_large = extent.x * extent.y > MOST_PIXELS_FOR_ONE_THREAD;
    if (is_large && leave_to_tiles(t, tiles_across(bounds))) return;
    for (int i = 0; i < extent.x * extent.y; i++) draw_pixel(t, bounds.xy + ivec2(i % extent.x, i / extent.x));
}

// Sutherland and Hodgman's clipping. Each plane adds at most one corner.
void clip_and_draw(vec4 a, vec4 b, vec4 c, uint id) {
    vec4 polygon[3 + CLIP_PLANE_COUNT], clipped[3 + CLIP_PLANE_COUNT];
    polygon[0] = a; polygon[1] = b; polygon[2] = c;
    int count = 3;
    for (int plane = 0; plane < CLIP_PLANE_COUNT; plane++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            vec4 from = polygon[i], to = polygon[(i + 1) % count];
            vec2 sides = CLIP_PLANES[plane] * mat2x4(from, to);
            if (sides.x >= 0.0 && kept < clipped.length()) clipped[kept++] = from;
            if (sides.x >= 0.0 != sides.y >= 0.0 && kept < clipped.length()) {
                // Always from the inside out, so that both triangles at an edge cut it alike.
                clipped[kept++] = sides.x >= 0.0 ? mix(from, to, sides.x / (sides.x - sides.y))
                                                 : mix(to, from, sides.y / (sides.y - sides.x));
            }
        }
        polygon = clipped;
        count = kept;
    }
    for (int i = 2; i < count; i++) draw(polygon[0], polygon[i - 1], polygon[i], id);
}

vec4 project(Triangle triangle, uint corner) {
    shade_corner(triangle, corner);
    return target.clip_from_world * vec4(v_position, 1.0);
}

void main() {
    uint end = run_starts[batch.end_run];
    for (uint number = run_starts[batch.first_run] + gl_GlobalInvocationID.x; number < end; number += THREAD_COUNT) {
        Triangle triangle = find_triangle(number);
        mat3x4 corners = mat3x4(project(triangle, 0), project(triangle, 1), project(triangle, 2));
        bool all_inside = true, all_outside = false;
        for (int plane = 0; plane < CLIP_PLANE_COUNT; plane++) {
            bvec3 inside = greaterThanEqual(CLIP_PLANES[plane] * corners, vec3(0.0));
            all_inside = all_inside && all(inside);
            all_outside = all_outside || !any(inside);
        }
        if (all_inside) draw(corners[0], corners[1], corners[2], number + 1);
        else if (!all_outside) clip_and_draw(corners[0], corners[1], corners[2], number + 1);
    }
}
