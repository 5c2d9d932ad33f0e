// Keeps the depth and the marks of the water just drawn, before glass blends over them.

#include "common/image_pass.glsl"
#include "resolve/samples.glsl"
#include "water/marks.glsl"

uniform SceneSampler scene;
uniform SceneSampler depth_buffer;
layout(rg32f) writeonly uniform image2D water_layer;

void main() {
    if (IS_OUTSIDE(water_layer)) return;
    float depth = metres_of(texelFetch(depth_buffer, THREAD_TEXEL, 0).r);
    imageStore(water_layer, THREAD_TEXEL, vec4(depth, marks_of_alpha(texelFetch(scene, THREAD_TEXEL, 0).a), 0.0, 0.0));
}
