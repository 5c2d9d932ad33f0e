// Using an image of the scene, whether or not it is multisampled. The last argument of
// `texelFetch` is then the sample, and otherwise level 0.
#ifndef RESOLVE_SAMPLES_GLSL
#define RESOLVE_SAMPLES_GLSL

#include "common/frame.glsl"

#ifdef MULTISAMPLED
#define SceneSampler sampler2DMS
#define SceneImage image2DMS
#define SAMPLE_COUNT int(frame.samples)
#define AT_SAMPLE(pixel, index) pixel, index
#else
#define SceneSampler sampler2D
#define SceneImage image2D
#define SAMPLE_COUNT 1
#define AT_SAMPLE(pixel, index) pixel
#endif

#endif
