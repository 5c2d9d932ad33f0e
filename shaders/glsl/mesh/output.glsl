// Writing a shaded point to the HDR picture.
#ifndef MESH_OUTPUT_GLSL
#define MESH_OUTPUT_GLSL

#include "lighting/ambient.glsl"
#include "lighting/shade.glsl"

#ifdef GL_FRAGMENT_SHADER
#define OUTPUT(source) layout(location = 0, index = source) out
#else
#define OUTPUT(source)
#endif

// Alpha is the share of the colour that is ambient.
OUTPUT(0) vec4 out_color;
#ifdef SEE_THROUGH
// Multiplies what is behind.
OUTPUT(1) vec4 out_transmitted;
#endif

// Far below the largest half float, so that blending cannot overflow.
const float BRIGHTEST = 1000.0;

void write_shaded(Shaded shaded, vec3 position) {
    vec4 air = haze(position);
    vec3 color = (shaded.direct + shaded.ambient) * air.a + air.rgb * (1.0 - shaded.transmitted);
    out_color = vec4(clamp(color, 0.0, BRIGHTEST), 0.0);
#ifdef SEE_THROUGH
    // Occlusion is found for what is behind, so it must not darken this surface's own light.
    float passing = luminance(shaded.transmitted);
    out_transmitted = vec4(shaded.transmitted, passing * passing / (1.0 + 8.0 * luminance(out_color.rgb)));
#else
    if (HAS(AMBIENT_OCCLUSION)) out_color.a = luminance(shaded.ambient) * air.a / max(luminance(color), 1e-5);
#endif
}

#endif
