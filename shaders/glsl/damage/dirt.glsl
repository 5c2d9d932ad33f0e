// The look of dust, mud, snow and wet, from the bottom layer to the top.
#ifndef DAMAGE_DIRT_GLSL
#define DAMAGE_DIRT_GLSL

#include "damage/relief.glsl"
#include "material/surface.glsl"
#include "noise/noise.glsl"

const vec3 DUST = vec3(0.4, 0.33, 0.24); // @cvar r.Dirt.DustColor The colour of dust.
const vec3 MUD = vec3(0.07, 0.048, 0.03); // @cvar r.Dirt.MudColor The colour of fresh mud. It dries paler.
const vec3 SNOW = vec3(0.74, 0.76, 0.79); // @cvar r.Dirt.SnowColor The colour of snow.
const float RELIEF = 1.0; // @cvar r.Dirt.Relief [0, 4] How far mud, snow and drops stand out.
const float WET_DARKENING = 0.4; // @cvar r.Dirt.WetDarkening [0, 1] How much darker a soaked rough surface is.

// What the layers share.
struct Grime {
    // Noise at three sizes, drawn out along the body as the wind would.
    vec4 patches;
    vec4 streaks;
    vec4 grain;
    // Scattered points, for splashes and drops.
    vec4 spots;
    // 0 at the body's lowest point, 1 at its highest.
    float height;
    // 1 on what faces up, -1 on what faces down.
    float upward;
};

const float SPOTS_PER_METRE = 34.0;

// The fine noise is left at its mean, which is all that shows of it from afar.
Grime distant_grime_at(vec3 position, float height, float upward) {
    vec4 patches = noise_at(position, vec3(2.6, 3.4, 1.5));
    // Spray climbs as it is blown back.
    vec3 blown = position + vec3(0.0, 0.25 * position.z + 0.02 * patches.w, 0.0);
    vec4 streaks = noise_at(blown, vec3(13.0, 17.0, 5.0));
    return Grime(patches, streaks, vec4(0.0), vec4(0.0, 0.0, 0.0, 0.5), height, upward);
}

Grime grime_at(vec3 position, float height, float upward) {
    Grime grime = distant_grime_at(position, height, upward);
    vec4 grain = noise_at(position, vec3(70.0));
    vec4 spots = cell_noise(NOISE_TWIST * (position * SPOTS_PER_METRE) + 0.12 * grime.streaks.w);
    return Grime(grime.patches, grime.streaks, grain, vec4(spots.xyz * NOISE_TWIST, spots.w), height, upward);
}

// A thin matt film, which settles on what faces up and clings low down.
void add_dust(inout Surface surface, Grime grime, float amount) {
    float settling = 0.72 + 0.14 * abs(grime.upward) + 0.2 * (0.5 - grime.height);
    float film = amount * (settling + 0.22 * grime.patches.w + 0.1 * grime.streaks.w + 0.07 * grime.grain.w);
    surface.coat_roughness = mix(surface.coat_roughness, 0.6, saturate(1.5 * film));
    // A film stays thin until there is a lot of it.
    cover(surface, 0.85 * pow(clamp(film, 1e-6, 1.0), 1.6), DUST * (1.0 + 0.1 * grime.grain.w), 0.95);
}

// Caked low down, and breaking up higher into streaks, splashes and a haze of dried spray.
// Returns the gradient of its thickness.
vec3 add_mud(inout Surface surface, Grime grime, float amount) {
    float present = ramp(0.0, 0.12, amount);
    float level = amount * 1.55 - 0.42 - 1.2 * grime.height - 0.15 * max(grime.upward, 0.0);
    float cake = level + 0.2 * grime.patches.w + 0.17 * grime.streaks.w + 0.05 * grime.grain.w;
    // Splashes come in bursts, and most of them are small.
    float burst = ramp(-0.85, 0.0, cake + 0.12 * grime.streaks.w) * present;
    float splash = 0.4 * (burst * (0.5 + 0.35 * grime.streaks.w) + 0.09 * grime.grain.w - grime.spots.w - 0.06);
    float specks = 0.15 * (grime.grain.w - 1.25 + 0.85 * burst);
    float thickness = max(cake, max(splash, specks));

    vec3 dried = MUD * 2.6 + 0.012;
    cover(surface, 0.5 * square(burst) * (0.8 + 0.25 * grime.streaks.w), dried, 0.85);

    float share = edge(thickness, 0.006) * present;
    float fresh = ramp(-0.12, 0.3, thickness - 0.2 * grime.patches.w + 0.05 * grime.streaks.w);
    cover(surface, share, mix(dried, MUD, fresh) * (1.0 + 0.1 * grime.grain.w), mix(0.9, 0.48, fresh));

    vec3 outline = cake > splash ? 0.17 * grime.streaks.xyz + 0.05 * grime.grain.xyz : -0.9 * SPOTS_PER_METRE * grime.spots.xyz;
    vec3 lumps = 0.007 * grime.streaks.xyz + 0.0013 * grime.grain.xyz - 0.3 * grime.spots.xyz;
    return share * (0.05 * ramp(0.08, 0.0, thickness) * outline + lumps);
}

// Lies on what faces up, and sticks to the sides in flecks. Returns the gradient of its depth.
vec3 add_snow(inout Surface surface, Grime grime, float amount) {
    float lying = amount * 1.5 - 1.55 + 1.05 * grime.upward;
    float depth = lying + 0.22 * grime.patches.w + 0.08 * grime.streaks.w + 0.08 * grime.grain.w;
    float flecks = 0.5 * (ramp(-1.2, 0.0, depth) * amount * 0.5 - grime.spots.w);
    float share = edge(max(depth, flecks), 0.05) * ramp(0.0, 0.12, amount);
    cover(surface, share, SNOW, 0.65);
    return share * ((0.02 + 0.05 * ramp(0.25, 0.0, depth)) * grime.patches.xyz + 0.006 * grime.streaks.xyz + 0.002 * grime.grain.xyz);
}

// Darkens and glazes a surface. Returns how soaked it is, and how porous.
vec2 soak(inout Surface surface, Grime grime, float amount) {
    float soaked = saturate(amount * (1.4 + 0.5 * grime.patches.w));
    float porous = ramp(0.3, 0.8, surface.roughness) * (1.0 - surface.metallic);
    surface.color *= 1.0 - WET_DARKENING * soaked * mix(0.35, 1.0, porous);
    surface.roughness *= 1.0 - 0.45 * soaked;
    surface.coat_roughness = mix(surface.coat_roughness, mix(0.03, 0.16, porous), soaked);
    surface.coat = max(surface.coat, soaked);
    return vec2(soaked, porous);
}

// Darkens what soaks it up, and beads and runs on the rest. Returns the gradient of its depth.
vec3 add_wet(inout Surface surface, Grime grime, vec3 position, float amount) {
    vec2 uptake = soak(surface, grime, amount);
    float soaked = uptake.x, porous = uptake.y;
    float radius = amount * (0.36 + 0.14 * grime.streaks.w);
    float drop = edge(radius - grime.spots.w, 0.02) * ramp(0.0, 0.12, amount);
    vec4 runs = noise_at(position + 0.004 * grime.streaks.w, vec3(42.0, 1.6, 42.0));
    float run = ramp(0.95, 1.15, runs.w + 0.55 * amount) * ramp(0.85, 0.5, abs(grime.upward)) * soaked;
    surface.color *= 1.0 - 0.25 * max(drop, run);
    return (1.0 - porous) * (-2.6 * drop * grime.spots.xyz + 0.008 * run * runs.xyz);
}

#endif
