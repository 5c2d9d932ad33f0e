// The looks that users have named. <Looks> is generated: for each that is in use it defines a
// HAS_ macro, a struct of its pins, and a function that takes that struct.
#ifndef LOOKS_CUSTOM_GLSL
#define LOOKS_CUSTOM_GLSL

#include "common/math.glsl"
#include "noise/hash.glsl"
#include "noise/noise.glsl"
#include <Looks>

#endif
