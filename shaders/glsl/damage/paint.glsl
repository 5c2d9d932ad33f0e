// What a crash does to paint: wrinkles where the metal is strained, and scratches.
#ifndef DAMAGE_PAINT_GLSL
#define DAMAGE_PAINT_GLSL

#include "damage/relief.glsl"
#include "material/surface.glsl"
#include "noise/noise.glsl"

const float WRINKLES = 1.0; // @cvar r.Dents.Wrinkles [0, 4] How deeply crushed panels wrinkle.
const vec3 PRIMER = vec3(0.24, 0.235, 0.225); // @cvar r.Dents.PrimerColor What shows where paint has cracked or been scratched.

const vec3 BARE_METAL = vec3(0.56, 0.57, 0.58);

// Strips a share of the paint to the primer, and a share of that to the metal.
void strip(inout Surface surface, float to_primer, float to_metal) {
    cover(surface, to_primer, mix(PRIMER, BARE_METAL, to_metal), mix(0.7, 0.38, to_metal));
    surface.metallic += to_primer * to_metal;
}

// Returns the gradient of the wrinkles' height. Folding noise at zero gives sharp creases
// between smooth faces, which is how sheet metal buckles.
vec3 crumple(inout Surface surface, vec3 position, float strain) {
    float crush = smoothstep(0.03, 0.45, strain);
    vec4 folds = noise_at(position, vec3(4.0, 3.0, 6.5));
    vec4 creases = noise_at(position.zxy + 0.04 * folds.w, vec3(14.0, 11.0, 7.0));
    float fold_side = edge(folds.w, 0.04) * 2.0 - 1.0;
    float crease_side = edge(creases.w, 0.06) * 2.0 - 1.0;

    float on_ridge = max(ramp(0.07, 0.0, abs(folds.w)), 0.7 * ramp(0.1, 0.0, abs(creases.w)));
    float flakes = noise_at(position, vec3(120.0)).w;
    // Paint chips off in flakes, and only along the ridges that the other folds also cross.
    float stress = on_ridge * smoothstep(0.2, 0.7, strain) * (0.75 + 0.35 * (folds.w + creases.w));
    float cracked = edge(stress + 0.6 * flakes * on_ridge - 0.72, 0.03);
    strip(surface, cracked, ramp(0.0, 0.4, flakes));
    surface.coat_roughness = mix(surface.coat_roughness, 0.2, square(crush));

    vec3 gradient = 0.034 * crush * fold_side * folds.xyz + 0.011 * square(crush) * crease_side * creases.yzx;
    return -WRINKLES * gradient;
}

// `across` is 0 for scratches that run along the body, and 1 for those across it.
void scratch(inout Surface surface, vec3 position, float amount, float across) {
    vec3 along = mix(position, position.xzy, step(0.5, across));
    float lines = gradient_noise(along * vec3(60.0, 130.0, 2.5)).w + 0.6 * gradient_noise(along * vec3(23.0, 41.0, 1.3)).w;
    float depth = lines + 2.0 * amount - 1.5;
    float present = ramp(0.0, 0.1, amount);
    surface.coat_roughness = mix(surface.coat_roughness, 0.35, ramp(0.0, 0.5, amount));
    strip(surface, edge(depth, 0.05) * present, ramp(0.25, 0.5, depth));
}

#endif
