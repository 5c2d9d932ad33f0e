// A mesh as the sun sees it, with its dents.

#ifndef CUT_OUT
#define POSITIONS_ONLY
#endif

#include <ShadowParams>
#include "common/features.glsl"
#include "damage/deform.glsl"
#include "mesh/inputs.glsl"

#ifdef CUT_OUT
#include "mesh/varyings.glsl"
#endif

uniform Params { ShadowParams params; };

void main() {
    vec3 position = rest_position();
    if (HAS(DENTS)) position += dent_at(locate_on_body(in_instance, position)).xyz;
    gl_Position = params.clip_from_world * vec4(position, 1.0);
#ifdef CUT_OUT
    v_uv = vec4(in_uv0, in_uv1);
    v_color = vertex_color();
#endif
}
