// What the shaders that draw particles share.
#ifndef PARTICLES_DRAW_GLSL
#define PARTICLES_DRAW_GLSL

#include <ParticleDrawParams>
#include <Shown>
#include "common/features.glsl"
#include "common/frame.glsl"
#include "common/math.glsl"

uniform Params { ParticleDrawParams params; };
readonly buffer Showns { Shown shown[]; };

// A place outside the picture, for the corners of a particle that is not drawn.
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

#endif
