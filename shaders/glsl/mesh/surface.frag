// Every mesh but water: its material, then its damage, then light.

#include "material/gltf.glsl"
#include "damage/glass.glsl"
#include "damage/look.glsl"
#include "lighting/antialias.glsl"
#include "lighting/lamps.glsl"
#include "lighting/shadow.glsl"
#include "looks/surface.glsl"
#include "mesh/output.glsl"

const vec3 UNPAINTED_INSIDE = vec3(0.03);

#ifdef SEE_THROUGH
uniform sampler2D behind_color;

// What shows through glass that is rough or thick.
vec3 refracted_light(Surface surface, vec3 to_eye) {
    vec3 inside = refract(-to_eye, surface.normal, 1.0 / max(material.ior, 1.0));
    float thickness = material.thickness * read_map(thickness_map, THICKNESS_SLOT).g * v_scale;
    vec2 uv = uv_of(v_position + inside * thickness);
    // With the index of air, even a rough surface scatters nothing.
    float scatter = square(surface.roughness) * saturate(2.0 * material.ior - 2.0);
    return textureLod(behind_color, uv, log2(1.0 + 0.1 * frame.size.y * scatter)).rgb
        * exp(-material.extinction * thickness);
}
#endif

void main() {
    Surface surface = material_surface();
    if (HAS(SURFACE_FUNCTION)) apply_surface_function(surface, direction_to_eye(v_position));
    if (HAS(ALPHA_MASK) && surface.alpha < material.alpha_cutoff) discard;
    vec3 normal = safe_normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 to_eye = direction_to_eye(v_position);

    float remains = HAS(CRACKS) ? break_glass(surface, normal) : 1.0;
    if (HAS(DENTS | SCRATCHES | DIRT)) paint_damage(surface, normal);
    // The back of a one-sided panel shows only through a broken pane.
    if (HAS(DENTS) && !gl_FrontFacing && material.double_sided == 0.0) cover(surface, 1.0, UNPAINTED_INSIDE, 0.9);
    surface.roughness = filter_roughness(surface.roughness, normal);
    surface.coat_roughness = filter_roughness(surface.coat_roughness, surface.coat_normal);

    Shaded shaded = HAS(UNLIT) ? Shaded(surface.color, vec3(0.0), vec3(0.0))
                               : shade(surface, to_eye, sunlight_at(v_position, normal));
    if (HAS(LAMPS) && !HAS(UNLIT)) shaded.direct += lamplight(surface, v_position, to_eye);
#ifdef SEE_THROUGH
    if (HAS(REFRACTION)) {
        shaded.direct += shaded.transmitted * refracted_light(surface, to_eye);
        shaded.transmitted = vec3(0.0);
    }
    if (HAS(ALPHA_BLEND)) {
        shaded.direct *= surface.alpha;
        shaded.ambient *= surface.alpha;
        shaded.transmitted = mix(vec3(1.0), shaded.transmitted, surface.alpha);
    }
    shaded = Shaded(shaded.direct * remains, shaded.ambient * remains, mix(vec3(1.0), shaded.transmitted, remains));
#else
    if (HAS(CRACKS) && remains < 0.5) discard;
#endif
    write_shaded(shaded, v_position);
}
