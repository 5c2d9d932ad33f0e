// Which samples a triangle covers, by Vulkan's rules: corners snap to a grid of subpixels, and
// a sample on a shared edge belongs to exactly one side.
#ifndef RASTER_COVERAGE_GLSL
#define RASTER_COVERAGE_GLSL

#include <ScreenTriangle>
#include "raster/target.glsl"

const int SUBPIXEL_BITS = 8;
const int SUBPIXELS = 1 << SUBPIXEL_BITS;
// A large triangle is shared out in squares of this many pixels a side.
const int TILE_SIDE = 32;

// Vulkan's standard places for 1, 2, 4 and 8 samples, in sixteenths of a pixel.
const ivec2 SAMPLE_PLACES[15] = ivec2[](
    ivec2(8, 8),
    ivec2(12, 12), ivec2(4, 4),
    ivec2(6, 2), ivec2(14, 6), ivec2(2, 10), ivec2(10, 14),
    ivec2(9, 5), ivec2(7, 11), ivec2(13, 9), ivec2(5, 3), ivec2(3, 13), ivec2(1, 7), ivec2(11, 15), ivec2(15, 1));

// The count is in the high half and their tiles in the low one. One atomic addition takes both,
// which keeps `first_tile` rising through the list.
buffer LargeTotals { uint64_t large_totals; };
buffer LargeTriangles { ScreenTriangle large_triangles[]; };

// The first and last pixel in which the triangle may cover a sample.
ivec4 pixel_bounds(ScreenTriangle t) {
    int inset = SAMPLES == 1 ? SUBPIXELS / 2 : SUBPIXELS / 16;
    ivec2 low = ivec2(min(t.x[0], min(t.x[1], t.x[2])), min(t.y[0], min(t.y[1], t.y[2])));
    ivec2 high = ivec2(max(t.x[0], max(t.x[1], t.x[2])), max(t.y[0], max(t.y[1], t.y[2])));
    return ivec4(max((low + inset - 1) >> SUBPIXEL_BITS, 0), min((high - inset) >> SUBPIXEL_BITS, target.size - 1));
}

ivec2 tiles_across(ivec4 bounds) { return (bounds.zw - bounds.xy) / TILE_SIDE + 1; }

// For each corner, twice the area that a point spans with the other two: all positive inside.
i64vec3 edge_areas(ScreenTriangle t, ivec3 x, ivec3 y) {
    return i64vec3(t.x.zxy - t.x.yzx) * i64vec3(y - t.y.yzx) - i64vec3(t.y.zxy - t.y.yzx) * i64vec3(x - t.x.yzx);
}

void draw_pixel(ScreenTriangle t, ivec2 pixel) {
    ivec3 dx = t.x.zxy - t.x.yzx, dy = t.y.zxy - t.y.yzx;
    // Only top and left edges own the samples that lie exactly on them.
    i64vec3 least = i64vec3(ivec3(greaterThanEqual(2 * sign(dy), sign(dx))));
    i64vec3 at_corner = edge_areas(t, pixel.xxx * SUBPIXELS, pixel.yyy * SUBPIXELS);
    for (uint i = 0; i < SAMPLES; i++) {
        ivec2 offset = SAMPLE_PLACES[SAMPLES - 1 + i] * (SUBPIXELS / 16);
        i64vec3 areas = at_corner + i64vec3(dx) * offset.y - i64vec3(dy) * offset.x;
        if (any(lessThan(areas, least))) continue;
        float depth = dot(vec3(areas), t.depths) - t.depth_bias;
#ifdef SHADOW_MAP
        depth = min(depth, 1.0);
#endif
        if (depth > 0.0) atomicMax(visibility[first_sample(pixel) + i], pack_sample(depth, t.id));
    }
}

#endif
