// Opaque surfaces, for the compute rasterizer.

#include "raster/fragment_stage.glsl"
#include "mesh/surface.frag"
#include "raster/shade.glsl"
