// The HDR picture, with ambient occlusion applied.
#ifndef RESOLVE_SCENE_GLSL
#define RESOLVE_SCENE_GLSL

#include "common/features.glsl"
#include "common/math.glsl"
#include "resolve/samples.glsl"

// Alpha is the share of the colour that is ambient. Water keeps its marks there, below zero.
uniform SceneSampler scene;
uniform sampler2D occlusion;

vec3 scene_sample(ivec2 pixel, int index) {
    vec4 color = texelFetch(scene, pixel, index);
    if (!HAS(AMBIENT_OCCLUSION)) return color.rgb;
    return color.rgb * mix(1.0, texelFetch(occlusion, pixel, 0).r, max(color.a, 0.0));
}

// For a mean in which one very bright sample does not take over its pixel.
vec4 weighed(vec3 color) { return vec4(color, 1.0) / (1.0 + max_component(color)); }

#endif
