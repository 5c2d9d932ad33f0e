// Hands a surface to a user's look of body or wheel dirt.
#ifndef LOOKS_DIRT_GLSL
#define LOOKS_DIRT_GLSL

#include "common/features.glsl"
#include "looks/custom.glsl"
#include "material/surface.glsl"

// Returns false if the built-in look is in use.
bool paint_custom_dirt(inout Surface surface, vec4 amounts, vec4 order, vec3 position, float height) {
#if defined(HAS_BODY_DIRT_LOOK) || defined(HAS_WHEEL_DIRT_LOOK)
    DirtPins pins = DirtPins(surface.color, surface.roughness, surface.metallic, surface.normal,
        amounts.x, amounts.y, amounts.z, amounts.w, order, position, height);
    bool is_painted = false;
#ifdef HAS_BODY_DIRT_LOOK
    if (!HAS(WHEEL_DIRT)) body_dirt_look(pins);
    is_painted = !HAS(WHEEL_DIRT);
#endif
#ifdef HAS_WHEEL_DIRT_LOOK
    if (HAS(WHEEL_DIRT)) wheel_dirt_look(pins);
    is_painted = is_painted || HAS(WHEEL_DIRT);
#endif
    // What roughens a surface lies over its clear coat, and cannot be seen through.
    cover(surface, ramp(0.0, 0.3, pins.Roughness - surface.roughness), pins.BaseColor, pins.Roughness);
    surface.coat_normal = safe_normalize(surface.coat_normal + pins.Normal - surface.normal);
    surface.color = pins.BaseColor;
    surface.roughness = pins.Roughness;
    surface.metallic = pins.Metallic;
    surface.normal = safe_normalize(pins.Normal);
    return is_painted;
#else
    return false;
#endif
}

#endif
