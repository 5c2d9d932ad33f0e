// Hands a surface to the user's function that its material names.
#ifndef LOOKS_SURFACE_GLSL
#define LOOKS_SURFACE_GLSL

#include "common/frame.glsl"
#include "looks/custom.glsl"
#include "material/inputs.glsl"
#include "material/surface.glsl"

void apply_surface_function(inout Surface surface, vec3 to_eye) {
#ifdef HAS_SURFACE_LOOK
    SurfacePins pins = SurfacePins(surface.color, surface.roughness, surface.metallic, surface.normal,
        surface.emissive, surface.alpha, v_position, v_uv.xy, to_eye, frame.time);
    surface_look(pins, material.surface_function);
    surface.color = pins.BaseColor;
    surface.roughness = pins.Roughness;
    surface.metallic = pins.Metallic;
    surface.normal = safe_normalize(pins.Normal);
    surface.emissive = pins.Emissive;
    surface.alpha = pins.Opacity;
#endif
}

#endif
