// What the compute rasterizer draws to: for each sample, the nearest triangle so far.
#ifndef RASTER_TARGET_GLSL
#define RASTER_TARGET_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include <RasterBatch>
#include <RasterTarget>
#include "common/features.glsl"

#define SAMPLES (HAS(EIGHT_SAMPLES) ? 8u : HAS(FOUR_SAMPLES) ? 4u : HAS(TWO_SAMPLES) ? 2u : 1u)

uniform params { RasterTarget target; RasterBatch batch; };

// Depth is the high half, so an atomic maximum is the depth test. The low half is the triangle's
// number plus one, or 0. Of two at one depth the later wins, as it does in hardware.
#ifdef SHADOW_MAP
buffer Visibility { uint visibility[]; };
#define pack_sample(depth, id) floatBitsToUint(depth)
#else
buffer Visibility { uint64_t visibility[]; };
#define pack_sample(depth, id) pack64(uvec2(id, floatBitsToUint(depth)))
float stored_depth(uint index) { return uintBitsToFloat(unpack32(visibility[index]).y); }
#endif

// Pixels count from the corner of the target's area.
uint first_sample(ivec2 pixel) { return uint(pixel.y * target.size.x + pixel.x) * SAMPLES; }

// A dispatch has a fixed number of threads, since only the GPU knows how much work there is.
#define THREAD_COUNT (gl_NumWorkGroups.x * gl_WorkGroupSize.x)

#endif
