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

#define DEFINE_DERIVATIVES(type) \
    type across_quad(type value) { return subgroupQuadBroadcast(value, 1) - subgroupQuadBroadcast(value, 0); } \
    type down_quad(type value) { return subgroupQuadBroadcast(value, 2) - subgroupQuadBroadcast(value, 0); } \
    type width_in_quad(type value) { return abs(across_quad(value)) + abs(down_quad(value)); }
DEFINE_DERIVATIVES(float)
DEFINE_DERIVATIVES(vec2)
DEFINE_DERIVATIVES(vec3)
DEFINE_DERIVATIVES(vec4)

#define DEFINE_TEXTURE(sampler, place, axes) \
    vec4 filtered(sampler map, place p, float bias) { \
        return textureGrad(map, p, across_quad(p.axes) * exp2(bias), down_quad(p.axes) * exp2(bias)); \
    } \
    vec4 filtered(sampler map, place p) { return filtered(map, p, 0.0); }
DEFINE_TEXTURE(sampler2D, vec2, xy)
DEFINE_TEXTURE(sampler2DArray, vec3, xy)
DEFINE_TEXTURE(sampler3D, vec3, xyz)
DEFINE_TEXTURE(samplerCube, vec3, xyz)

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
