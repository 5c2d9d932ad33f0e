// Each thread projects the sky onto one spherical harmonic, and convolves it with a cosine
// lobe (Ramamoorthi and Hanrahan).

#include "lighting/harmonics.glsl"
#include "sky/panorama.glsl"

layout(local_size_x = IRRADIANCE_TERMS) in;

writeonly buffer Terms { vec4 terms[IRRADIANCE_TERMS]; };

const int ROWS = 32;

void main() {
    uint term = gl_LocalInvocationIndex;
    vec3 projection = vec3(0.0);
    float norm = 0.0;
    for (int i = 0; i < 2 * ROWS * ROWS; i++) {
        vec3 direction = panorama_direction((vec2(i / ROWS, i % ROWS) + 0.5) / vec2(2 * ROWS, ROWS));
        float value = harmonics(direction)[term], area = length(direction.xz);
        projection += panorama_light(direction, PI / ROWS) * value * area;
        norm += value * value * area;
    }
    float lobe = term == 0 ? 1.0 : term < 4 ? 2.0 / 3.0 : 0.25;
    terms[term] = vec4(projection * lobe / norm, 0.0);
}
