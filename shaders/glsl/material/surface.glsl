// All that lighting needs to know of a point. A material fills it in, and damage paints over it.
#ifndef MATERIAL_SURFACE_GLSL
#define MATERIAL_SURFACE_GLSL

struct Surface {
    vec3 color;
    float alpha;
    float metallic;
    float roughness;
    vec3 normal;
    // The reflectance of a dielectric, seen straight on.
    float reflectance;
    float occlusion;
    vec3 emissive;
    float transmission;
    float coat;
    float coat_roughness;
    vec3 coat_normal;
    // The share that a thin film covers, its index of refraction and its nanometres.
    vec3 film;
};

// Lays an opaque dielectric over a share of the surface.
void cover(inout Surface surface, float share, vec3 color, float roughness) {
    surface.color = mix(surface.color, color, share);
    surface.alpha = mix(surface.alpha, 1.0, share);
    surface.roughness = mix(surface.roughness, roughness, share);
    surface.metallic *= 1.0 - share;
    surface.emissive *= 1.0 - share;
    surface.transmission *= 1.0 - share;
    surface.coat *= 1.0 - share;
    surface.film.x *= 1.0 - share;
}

#endif
