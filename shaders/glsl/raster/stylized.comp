// The stylized masters, for the compute rasterizer.

#include "raster/fragment_stage.glsl"
#include "stylized/master.frag"
#include "raster/shade.glsl"
