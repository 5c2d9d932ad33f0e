// Iridescence: light that bounces inside a thin film interferes with itself.
#ifndef MATERIAL_FILM_GLSL
#define MATERIAL_FILM_GLSL

#include "lighting/brdf.glsl"

// The middle of the eye's red, green and blue, in nanometres.
const vec3 WAVELENGTHS = vec3(612.0, 548.0, 455.0);
// Each is a band, not one wavelength, so colours wash out as paths differ by more than this.
const float COHERENCE_LENGTH = 1500.0;

// Airy's sum for a film over a base of reflectance `straight_on`, to the second order as in Belcour
// and Barla (2017). Returns the straight-on reflectance that gives the same at this angle.
vec3 film_reflectance(vec3 straight_on, float cosine, float film_ior, float nanometres) {
    float ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, nanometres));
    float inner_cosine = sqrt(1.0 - (1.0 - square(cosine)) / square(ior));
    vec3 root = sqrt(clamp(straight_on, 0.0, 0.9999));
    vec3 base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - ior) / (base_ior + ior);

    vec3 top = fresnel(vec3(square((ior - 1.0) / (ior + 1.0))), cosine);
    vec3 bottom = fresnel(contrast * contrast, inner_cosine);
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);

    float path = 2.0 * ior * nanometres * inner_cosine;
    // A wave turns over where it is reflected by something denser.
    vec3 phase = 2.0 * PI * path / WAVELENGTHS + PI * step(base_ior, vec3(ior));
    vec3 reflected = top + returned, strength = returned - (1.0 - top);
    for (float order = 1.0; order <= 2.0; order++) {
        strength *= sqrt(round_trip);
        reflected += 2.0 * strength * cos(order * (phase + PI)) * exp(-square(order * path / COHERENCE_LENGTH));
    }
    float grazing = min(pow5(1.0 - cosine), 0.99);
    return saturate((reflected - grazing) / (1.0 - grazing));
}

#endif
