// A corner of the user interface, in pixels, or an end of a debug line, in the world.

#include <OverlayParams>

uniform Params { OverlayParams params; };

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec4 in_color;
layout(location = 0) out vec4 v_color;
#ifdef TEXTURED
layout(location = 2) in vec2 in_uv;
layout(location = 1) out vec2 v_uv;
#endif

void main() {
    gl_Position = params.clip_from_input * vec4(in_position, 1.0);
#ifdef TEXTURED
    v_color = in_color;
    v_uv = in_uv;
#else
    v_color = vec4(in_color.rgb * in_color.a, in_color.a);
#endif
}
