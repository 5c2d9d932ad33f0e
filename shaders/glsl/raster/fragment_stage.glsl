// Lets a fragment shader be included in a compute shader: this goes before it, and
// raster/shade.glsl after. Four neighbouring threads stand for the pixels of a quad.
#ifndef RASTER_FRAGMENT_STAGE_GLSL
#define RASTER_FRAGMENT_STAGE_GLSL

#extension GL_KHR_shader_subgroup_quad : require

#include "raster/quads.glsl"
#include "raster/triangle.glsl"

layout(local_size_x = 64) in;

vec4 fragment_place;
bool is_front_facing;
bool is_discarded;

// +1 in a quad's left column or top row, and -1 in the other.
float quad_side(uint axis) { return (gl_SubgroupInvocationID & axis) == 0 ? 1.0 : -1.0; }

#define DEFINE_DERIVATIVES(type) \
    type across_quad(type value) { return (subgroupQuadSwapHorizontal(value) - value) * quad_side(1); } \
    type down_quad(type value) { return (subgroupQuadSwapVertical(value) - value) * quad_side(2); } \
    type width_in_quad(type value) { return abs(across_quad(value)) + abs(down_quad(value)); }
DEFINE_DERIVATIVES(float)
DEFINE_DERIVATIVES(vec2)
DEFINE_DERIVATIVES(vec3)
DEFINE_DERIVATIVES(vec4)

// GPUs take gradients for flat textures alone, and emulate the rest at length.
float level_of(vec3 texels) {
    vec3 across = across_quad(texels), down = down_quad(texels);
    return 0.5 * log2(max(dot(across, across), dot(down, down)) + 1e-20);
}

vec4 filtered(sampler2D map, vec2 p, float bias) {
    return textureGrad(map, p, across_quad(p) * exp2(bias), down_quad(p) * exp2(bias));
}
vec4 filtered(sampler2DArray map, vec3 p, float bias) {
    return textureGrad(map, p, across_quad(p.xy) * exp2(bias), down_quad(p.xy) * exp2(bias));
}
vec4 filtered(sampler3D map, vec3 p, float bias) { return textureLod(map, p, level_of(p * textureSize(map, 0)) + bias); }
vec4 filtered(samplerCube map, vec3 p, float bias) {
    return textureLod(map, p, level_of(0.5 * normalize(p) * textureSize(map, 0).x) + bias);
}

#define DEFINE_UNBIASED(sampler, place) vec4 filtered(sampler map, place p) { return filtered(map, p, 0.0); }
DEFINE_UNBIASED(sampler2D, vec2)
DEFINE_UNBIASED(sampler2DArray, vec3)
DEFINE_UNBIASED(sampler3D, vec3)
DEFINE_UNBIASED(samplerCube, vec3)

#define dFdx across_quad
#define dFdy down_quad
#define fwidth width_in_quad
#define texture filtered
#define gl_FragCoord fragment_place
#define gl_FrontFacing is_front_facing
// The depth test is over by now, so materials that cut holes are left to the hardware.
#define discard is_discarded = true
#define main run_fragment_shader

#endif
