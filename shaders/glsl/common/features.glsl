// Which variant of a shader this is. The bits are in renderer/src/shared/feature.rs.
#ifndef COMMON_FEATURES_GLSL
#define COMMON_FEATURES_GLSL

#include <Constants>

layout(constant_id = 0) const uint LOW_FEATURES = 0u;
layout(constant_id = 1) const uint HIGH_FEATURES = 0u;

// Whether any of these features is on. The driver removes the branch that is not taken.
#define HAS(bits) (((LOW_FEATURES & (bits).x) | (HIGH_FEATURES & (bits).y)) != 0u)

#endif
