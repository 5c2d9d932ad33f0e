// Which variant of a shader this is. The bits are in renderer/src/shared/feature.rs.
#ifndef COMMON_FEATURES_GLSL
#define COMMON_FEATURES_GLSL

#include <Constants>

layout(constant_id = 0) const uint FEATURES = 0u;

// Whether any of these features is on. The driver removes the branch that is not taken.
#define HAS(bits) ((FEATURES & (bits)) != 0u)

#endif
