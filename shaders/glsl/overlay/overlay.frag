// Colours stay in sRGB with premultiplied alpha, which is how UI libraries expect to be blended.

layout(location = 0) in vec4 v_color;
layout(location = 0) out vec4 out_color;
#ifdef TEXTURED
uniform sampler2D image;
layout(location = 1) in vec2 v_uv;
#endif

void main() {
    out_color = v_color;
#ifdef TEXTURED
    out_color *= texture(image, v_uv);
#endif
}
