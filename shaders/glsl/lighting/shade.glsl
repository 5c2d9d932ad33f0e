// Lighting a surface by the sun and the sky.
#ifndef LIGHTING_SHADE_GLSL
#define LIGHTING_SHADE_GLSL

#include "lighting/ambient.glsl"
#include "lighting/brdf.glsl"
#include "material/film.glsl"
#include "material/surface.glsl"

struct Shaded {
    // From the sun, and from the surface itself.
    vec3 direct;
    // From the sky. Ambient occlusion may take some of it away later.
    vec3 ambient;
    // The share of the light from behind that passes through.
    vec3 transmitted;
};

// Occlusion hides less of a sharp reflection than of diffuse light. After Lagarde's fit.
float reflection_occlusion(float occlusion, float roughness, float n_dot_v) {
    return saturate(pow(n_dot_v + occlusion, exp2(-16.0 * square(roughness) - 1.0)) - 1.0 + occlusion);
}

// `sunlight` is the share of the sun that reaches the point.
Shaded shade(Surface surface, vec3 to_eye, float sunlight) {
    vec3 halfway = safe_normalize(to_eye + frame.to_sun);
    float v_dot_h = saturate(dot(to_eye, halfway));
    float n_dot_v = clamp(dot(surface.normal, to_eye), 1e-3, 1.0);
    vec3 sun = frame.sun_illuminance * sunlight;

    vec3 straight_on = mix(vec3(surface.reflectance), surface.color, surface.metallic);
    if (HAS(IRIDESCENCE)) {
        straight_on = mix(straight_on, film_reflectance(straight_on, n_dot_v, surface.film.y, surface.film.z), surface.film.x);
    }
    vec3 reflected = reflected_share(straight_on, surface.roughness, n_dot_v);
    vec3 entering = surface.color * (1.0 - surface.metallic) * (1.0 - reflected);
    vec3 diffuse = entering * (1.0 - surface.transmission);
    float glint = highlight(surface.roughness, surface.normal, to_eye, frame.to_sun, halfway);

    Shaded shaded;
    shaded.transmitted = entering * surface.transmission;
    shaded.direct = surface.emissive
        + sun * (diffuse * (saturate(dot(surface.normal, frame.to_sun)) / PI) + fresnel(straight_on, v_dot_h) * glint);
    shaded.ambient = diffuse * sky_diffuse(surface.normal) * surface.occlusion
        + reflected * sky_reflection(surface.normal, to_eye, surface.roughness)
            * (surface.occlusion < 1.0 ? reflection_occlusion(surface.occlusion, surface.roughness, n_dot_v) : 1.0);

    // Wet dirt brings a coat of its own.
    if (HAS(CLEARCOAT | DIRT)) {
        const vec3 LACQUER = vec3(0.04);
        vec3 normal = surface.coat_normal;
        float cosine = clamp(dot(normal, to_eye), 1e-3, 1.0);
        float mirrored = surface.coat * reflected_share(LACQUER, surface.coat_roughness, cosine).x;
        float coat_glint = highlight(surface.coat_roughness, normal, to_eye, frame.to_sun, halfway);
        shaded.transmitted *= 1.0 - mirrored;
        shaded.direct = shaded.direct * (1.0 - mirrored)
            + sun * (surface.coat * coat_glint * fresnel(LACQUER, v_dot_h).x);
        shaded.ambient = mix(shaded.ambient,
            sky_reflection(normal, to_eye, surface.coat_roughness) * surface.occlusion, mirrored);
    }
    return shaded;
}

#endif
