// The depth that post effects go by, which is the water's where water asks for that.
#ifndef POST_LAYERS_GLSL
#define POST_LAYERS_GLSL

#include "common/features.glsl"
#include "resolve/depth.glsl"

// Depth and marks, from water/layer.comp.
uniform sampler2D water_layer;

vec2 water_at(ivec2 pixel) {
    return HAS(WATER_LAYER) ? texelFetch(water_layer, clamp(pixel, ivec2(0), ivec2(frame.size) - 1), 0).xy : vec2(0.0);
}

bool has_mark(ivec2 pixel, uint mark) { return (uint(water_at(pixel).y) & mark) != 0; }

float post_depth(ivec2 pixel) { return has_mark(pixel, MARK_DEFERRED) ? water_at(pixel).x : depth_at_pixel(pixel); }

#endif
