// The sky behind what the hardware has drawn.

#include "sky/background.glsl"

layout(location = 0) in vec2 v_uv;
layout(location = 0) out vec4 out_color;

void main() { out_color = background(v_uv); }
