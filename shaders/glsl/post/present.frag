// Copies the finished picture, which is already sRGB, to the window.

#include "common/features.glsl"
#include "common/math.glsl"

uniform sampler2D display;

layout(location = 0) in vec2 v_uv;
layout(location = 0) out vec4 out_color;

void main() {
    vec3 color = textureLod(display, v_uv, 0.0).rgb;
    // An sRGB target encodes what it is given, so the encoding is undone for it.
    out_color = vec4(HAS(SRGB_TARGET) ? linear_from_srgb(color) : color, 1.0);
}
