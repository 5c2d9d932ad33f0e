// The lamps in view, and the cells that they are sorted into.
#ifndef LIGHTING_LAMP_GRID_GLSL
#define LIGHTING_LAMP_GRID_GLSL

#include <Lamp>
#include <LampGrid>

readonly buffer LampGridBlock { LampGrid lamp_grid; };
readonly buffer Lamps { Lamp lamps[]; };

const vec3 LAMP_CELLS = vec3(LAMP_COLUMNS, LAMP_ROWS, LAMP_SLICES);

// Where a cell's words start. The first has a bit for each later one that is not zero, and those
// have a bit for each lamp.
uint first_lamp_word(uvec3 cell) {
    return ((cell.z * LAMP_ROWS + cell.y) * LAMP_COLUMNS + cell.x) * (1 + MAX_LAMPS / 32);
}

// Slices are thinnest near the eye.
float depth_at_slice(float share) { return share * share * lamp_grid.far; }
float slice_at_depth(float depth) { return sqrt(max(depth, 0.0) / lamp_grid.far); }

#endif
