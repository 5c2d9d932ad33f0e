// The baked noise repeats after this many of its cells.
#ifndef NOISE_PERIOD_GLSL
#define NOISE_PERIOD_GLSL

const float NOISE_PERIOD = 8.0;

#endif
