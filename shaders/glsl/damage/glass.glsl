// Finds the damaged pane that a point of glass is on, and breaks it.
#ifndef DAMAGE_GLASS_GLSL
#define DAMAGE_GLASS_GLSL

#include <Pane>
#include "common/frame.glsl"
#include "damage/cracks.glsl"
#include "damage/relief.glsl"
#include "looks/custom.glsl"
#include "mesh/varyings.glsl"

readonly buffer Panes { Pane panes[]; };

// A pane's outline has few corners, so its glass may reach this far beyond, in metres.
const float OUTLINE_SLACK = 0.06;
// The opacity of clear glass, which leaves room below for a hole.
const float CLEAR = 0.1;

// How far a point is within a pane's outline.
float inset(uint pane, vec3 position) {
    float least = 1e3;
    for (uint edge = 0; edge < PANE_EDGES; edge++) least = min(least, dot(panes[pane].edges[edge], vec4(position, 1.0)));
    return least;
}

// Its index, or -1. `normal` is in the body's space, and may face either way.
int pane_at(vec3 position, vec3 normal) {
    int found = -1;
    for (uint pane = v_body_extras.z; pane < v_body_extras.z + v_body_extras.w; pane++) {
        bool is_in_plane = abs(dot(position - panes[pane].center, panes[pane].normal)) <= panes[pane].bulge + 0.005;
        if (is_in_plane && abs(dot(normal, panes[pane].normal)) > 0.6 && inset(pane, position) > -OUTLINE_SLACK) found = int(pane);
    }
    return found;
}

Fracture fracture_at(uint pane, vec3 position, mat2x3 axes, float pixel) {
    Fracture fracture = Fracture(0.0, 0.0, vec2(0.0), 1.0);
    vec2 place = position * axes;
    uint state = panes[pane].state;
    if (state != PANE_CRACKED) {
        vec2 to_middle = add_cells(fracture, place, state == PANE_CRAZED ? CRAZE_SIZE : DICE_SIZE, pixel);
        if (state == PANE_SHATTERED) fracture.remains = step(inset(pane, position + axes * to_middle), rim_width(place + to_middle));
    }
    for (uint index = 0; index < PANE_CRACKS && state != PANE_SHATTERED && panes[pane].cracks[index].w > 0.0; index++) {
        vec4 crack = panes[pane].cracks[index];
        uint seed = uint(1e4 * hash3(floatBitsToUint(crack.xyz)).x);
        add_star(fracture, place - crack.xyz * axes, state == PANE_CRAZED ? 1.5 * crack.w : crack.w, seed, pixel);
    }
    return fracture;
}

// Above the glass's own opacity its colour covers what is behind, and below it the glass fades away.
void set_opacity(inout Surface surface, float before, float after) {
    float cover = saturate((after - before) / max(1.0 - before, 1e-4));
    surface.alpha = mix(surface.alpha, 1.0, cover);
    surface.transmission *= 1.0 - cover;
}

// Returns how much of the pane is still there. `normal` is the geometry's own.
float break_glass(inout Surface surface, vec3 normal) {
    vec3 position = v_body_position.xyz, dx = dFdx(position), dy = dFdy(position);
    mat3 to_slope = slope_from_gradient(v_position, position, normal);
    int pane = pane_at(position, safe_normalize(cross(dx, dy)));
    if (pane < 0) return 1.0;

    vec3 across = normalize(cross(abs(panes[pane].normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0), panes[pane].normal));
    mat2x3 axes = mat2x3(across, cross(panes[pane].normal, across));
    Fracture fracture = fracture_at(pane, position, axes, max(sqrt(length(dx) * length(dy)), 1e-6));
    float own = max(surface.alpha * (1.0 - surface.transmission), CLEAR), opacity = own;
#ifdef HAS_GLASS_LOOK
    vec4 nearest = panes[pane].cracks[0];
    for (uint index = 1; index < PANE_CRACKS; index++) {
        vec4 crack = panes[pane].cracks[index];
        if (crack.w > 0.0 && distance(crack.xyz, position) < distance(nearest.xyz, position)) nearest = crack;
    }
    GlassPins pins = GlassPins(surface.color, surface.roughness, opacity, surface.normal, fracture.lines, fracture.frost,
        float(panes[pane].state == PANE_CRAZED), 1.0 - fracture.remains, (position - nearest.xyz) * axes, nearest.w,
        inset(pane, position), position);
    glass_look(pins);
    surface.color = pins.BaseColor;
    surface.roughness = pins.Roughness;
    surface.normal = safe_normalize(pins.Normal);
    opacity = pins.Opacity;
#else
    float white = max(0.85 * fracture.lines, fracture.frost);
    surface.color = mix(surface.color, CRACK, white);
    surface.roughness = mix(surface.roughness, 0.45, white);
    surface.normal = bumped(surface.normal, to_slope * (axes * fracture.tilt));
    // A crack is a mirror set across the glass, so it catches light whichever way the pane faces.
    surface.emissive += CRACK * (0.1 * white * luminance(frame.sun_illuminance) / PI);
    opacity = mix(own, 1.0, white) * fracture.remains;
#endif
    set_opacity(surface, own, opacity);
    return saturate(opacity / own);
}

#endif
