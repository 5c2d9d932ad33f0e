// Draws the large triangles. A work group takes one tile of one triangle at a time.

#include "raster/coverage.glsl"

layout(local_size_x = 32) in;

// Whether the tile lies wholly outside one of the edges.
bool misses(ScreenTriangle t, ivec4 tile) {
    ivec4 box = ivec4(tile.xy, tile.zw + 1) * SUBPIXELS;
    ivec3 innermost_x = mix(box.xxx, box.zzz, lessThan(t.y.zxy, t.y.yzx));
    ivec3 innermost_y = mix(box.yyy, box.www, greaterThan(t.x.zxy, t.x.yzx));
    return any(lessThan(edge_areas(t, innermost_x, innermost_y), i64vec3(0)));
}

void main() {
    uvec2 totals = unpack32(large_totals);
    uint count = min(totals.y, large_triangles.length());
    uint index = 0;
    for (uint job = gl_WorkGroupID.x; job < totals.x; job += gl_NumWorkGroups.x) {
        for (uint end = count; end - index > 1;) {
            uint middle = (index + end) / 2;
            if (large_triangles[middle].first_tile <= job) index = middle; else end = middle;
        }
        ScreenTriangle t = large_triangles[index];
        ivec4 bounds = pixel_bounds(t);
        ivec2 tiles = tiles_across(bounds);
        int place = int(job - t.first_tile);
        // The jobs that remain are of triangles for which the list had no room.
        if (place >= tiles.x * tiles.y) return;

        ivec2 first = bounds.xy + ivec2(place % tiles.x, place / tiles.x) * TILE_SIDE;
        ivec4 tile = ivec4(first, min(first + TILE_SIDE - 1, bounds.zw));
        if (misses(t, tile)) continue;
        ivec2 extent = tile.zw - first + 1;
        for (int i = int(gl_LocalInvocationIndex); i < extent.x * extent.y; i += int(gl_WorkGroupSize.x)) {
            draw_pixel(t, first + ivec2(i % extent.x, i / extent.x));
        }
    }
}
