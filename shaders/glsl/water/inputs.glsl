// A water material's parameters and textures. Their meanings are in content/src/water.
#ifndef WATER_INPUTS_GLSL
#define WATER_INPUTS_GLSL

#include <Water>
#include "common/features.glsl"
#include "common/math.glsl"

uniform WaterBlock { Water water; };
uniform sampler2D foam_map;
uniform sampler2D normal_detail_map;
uniform sampler2D depth_lut;
uniform sampler3D caustic_map;

const float WATER_IOR = 1.33;

// The tint of a bottom at this depth, and in alpha how much of it is hidden.
vec4 tint_at_depth(float depth) {
    float texels = float(textureSize(depth_lut, 0).x);
    return textureLod(depth_lut, vec2((saturate(depth / water.lut_depth) * (texels - 1.0) + 0.5) / texels, 0.5), 0.0);
}

#endif
