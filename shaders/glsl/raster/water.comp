// Water, for the compute rasterizer.

#define SEE_THROUGH
#include "raster/fragment_stage.glsl"
#include "water/water.frag"
#include "raster/shade.glsl"
