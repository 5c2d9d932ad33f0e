// A mesh that has moved, with where it was.

#define POSITIONS_ONLY
#include "common/features.glsl"
#include "common/frame.glsl"
#include "damage/deform.glsl"
#include "mesh/inputs.glsl"

// For each instance, from where a point is to where it was.
readonly buffer Moves { mat3x4 moves[]; };

layout(location = 0) out vec3 v_before;
layout(location = 1) out float v_depth;

void main() {
    vec3 position = rest_position();
    if (HAS(DENTS)) position += dent_at(locate_on_body(in_instance, position)).xyz;
    v_before = vec4(position, 1.0) * moves[in_instance];
    v_depth = depth_of(position);
    bool is_still = moves[in_instance] == mat3x4(1.0);
    gl_Position = is_still ? vec4(2.0, 2.0, 2.0, 1.0) : frame.clip_from_world * vec4(position, 1.0);
}
