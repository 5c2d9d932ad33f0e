// The light and the distance response, which all stylized materials share.
#ifndef STYLIZED_LIGHT_GLSL
#define STYLIZED_LIGHT_GLSL

#include "common/frame.glsl"
#include "common/math.glsl"

const vec3 OWN_SUN_DIRECTION = vec3(0.0, 0.0, 0.0); // @cvar r.Stylized.SunDirection [-1, 1] Towards the stylized materials' sun. Zero follows the scene's.
const vec3 OWN_SUN_COLOR = vec3(0.0, 0.0, 0.0); // @cvar r.Stylized.SunColor [0, 100] The stylized materials' light. Black follows the scene's sun.
const float INDIRECT_DIFFUSE = 1.0; // @cvar r.Stylized.IndirectDiffuse [0, 10] Scales the diffuse response, as for a dark room, within IndirectMin and IndirectMax.
const float INDIRECT_SPECULAR = 1.0; // @cvar r.Stylized.IndirectSpecular [0, 10] Scales reflections, within IndirectMin and IndirectMax.
const float INDIRECT_MIN = 0.3; // @cvar r.Stylized.IndirectMin [0, 10] The least of both indirect scales, which keeps characters readable.
const float INDIRECT_MAX = 1.5; // @cvar r.Stylized.IndirectMax [0, 10] The most of both indirect scales.
const float SPECULAR_EXPONENT = 2.0; // @cvar r.Stylized.SpecularExponent [1, 8] How much faster than the diffuse response reflections darken.
const float DISTANCE_START = 8.0; // @cvar r.Stylized.Distance.Start [0, 10000] Metres at which characters start to brighten.
const float DISTANCE_END = 50.0; // @cvar r.Stylized.Distance.End [0, 10000] Metres past which characters brighten no more.
const float DISTANCE_BRIGHTEN = 1.5; // @cvar r.Stylized.Distance.Brighten [1, 10] Multiplies the light on the farthest characters.
const float DISTANCE_RIM_WIDTH = 0.55; // @cvar r.Stylized.Distance.RimWidth [0, 1] How far the rim spreads inward on the farthest characters.

vec3 to_stylized_sun() { return OWN_SUN_DIRECTION == vec3(0.0) ? frame.to_sun : normalize(OWN_SUN_DIRECTION); }

// What white shows where the gradient is 1. The gradient is ambient light too, so a scene with no
// sun does not turn it black.
vec3 stylized_sun() {
    return OWN_SUN_COLOR == vec3(0.0) ? max(frame.sun_illuminance / PI, INDIRECT_MIN) : OWN_SUN_COLOR;
}

float in_window(float scale) { return min(max(scale, INDIRECT_MIN), INDIRECT_MAX); }

float diffuse_scale() { return in_window(INDIRECT_DIFFUSE); }

float specular_scale() {
    return in_window(INDIRECT_SPECULAR) * pow(clamp(diffuse_scale(), 1e-6, 1.0), SPECULAR_EXPONENT);
}

// 0 up to the start, and 1 from the end on.
float farness(vec3 position) {
    return saturate((distance(position, frame.eye) - DISTANCE_START) / max(DISTANCE_END - DISTANCE_START, 1e-3));
}

#endif
