// Gives the hardware's depth buffer the depths that the compute rasterizer found.

#include "resolve/samples.glsl"

uniform SceneSampler depth_buffer;

void main() { gl_FragDepth = texelFetch(depth_buffer, ivec2(gl_FragCoord.xy), gl_SampleID).r; }
