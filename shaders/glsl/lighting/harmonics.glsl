// Spherical harmonics up to the second band, without their constant factors.
#ifndef LIGHTING_HARMONICS_GLSL
#define LIGHTING_HARMONICS_GLSL

#include <Constants>

float[IRRADIANCE_TERMS] harmonics(vec3 d) {
    return float[](1.0, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3.0 * d.y * d.y - 1.0,
        d.x * d.x - d.z * d.z);
}

#endif
