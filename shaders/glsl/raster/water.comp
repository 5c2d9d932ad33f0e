// Water, for the compute rasterizer.

// Where a spacer cuts the water, the depth behind it must stay.
#define STORES_DEPTH
#include "raster/fragment_stage.glsl"
#include "water/water.frag"
#include "raster/shade.glsl"
