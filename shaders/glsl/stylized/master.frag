// The three stylized masters. CHARACTER or WEAPON picks one, and neither is the base. Each switch
// that is on is a macro of its own name.

#include <Stylized>
#include <StylizedExtras>
#include "material/gltf.glsl"
#include "damage/look.glsl"
#include "lighting/shadow.glsl"
#include "mesh/output.glsl"
#include "stylized/light.glsl"

uniform MasterBlock { Stylized master; StylizedExtras extras; };
uniform sampler2D gradient_atlas;
uniform samplerCube spec_panorama;

vec3 gradient(float row, float at) {
    return textureLod(gradient_atlas, vec2(at, row) * extras.atlas_steps + extras.atlas_origin, 0.0).rgb;
}

// Cavity goes in `occlusion`.
Surface master_surface() {
    Surface surface = material_surface();
#ifdef CHARACTER
    // Its red vertex colour is the skin mask, not a tint.
    surface.color = material.base_color.rgb * read_map(base_color_map, BASE_COLOR_SLOT).rgb;
#endif
    surface.color *= master.tint;
#ifdef bUseCRMTexture
    vec3 crm = read_map(metallic_roughness_map, METALLIC_ROUGHNESS_SLOT).rgb;
#else
    vec3 crm = vec3(master.cavity, master.roughness, master.metallic);
#endif
    surface.occlusion = crm.r;
    surface.roughness = crm.g;
    surface.metallic = crm.b;
    surface.emissive = vec3(0.0);
#ifdef bEmissive
    surface.emissive = surface.color * read_map(base_color_map, BASE_COLOR_SLOT).a * master.emissive_intensity;
#endif
    return surface;
}

// From 0, facing away from the sun, to 1, facing it. A shadow slides a point down the gradient.
float facing_sun(vec3 normal, vec3 geometry_normal) {
    float facing = dot(normal, to_stylized_sun()) * 0.5 + 0.5;
#ifdef bReceiveShadows
    const float IN_SHADOW = 0.35;
    // Shadow maps are coarse where the sun grazes, and there the gradient has darkened already.
    float trust = ramp(0.0, 0.3, dot(geometry_normal, frame.to_sun));
    facing = mix(facing, min(facing, IN_SHADOW), trust * (1.0 - sunlight_at(v_position, geometry_normal)));
#endif
    return facing;
}

vec3 diffuse_response(float facing, float skin) {
#ifdef WEAPON
    float lit = smoothstep(master.shadow_edge, max(master.light_edge, master.shadow_edge + 1e-4), facing);
    return mix(master.shadow_color, master.light_color, lit);
#elif defined(bSkin)
    vec3 cloth = gradient(master.diffuse_row, facing);
    return skin > 0.0 ? mix(cloth, gradient(master.skin_row, facing), skin) : cloth;
#else
    return gradient(master.diffuse_row, facing);
#endif
}

// One tap of the panorama. Its level is the inverse of roughness, and metal tints it.
vec3 specular_response(Surface surface, vec3 to_eye, float grazing) {
    vec3 light = textureLod(spec_panorama, reflect(-to_eye, surface.normal), surface.roughness * master.max_mip).rgb;
    const float DIELECTRIC = 0.2;
    vec3 tint = mix(vec3(DIELECTRIC), 2.0 * surface.color, surface.metallic);
#ifdef bSpecularFresnel
    tint *= 1.0 + master.fresnel_boost * square(square(grazing));
#endif
    return light * tint * ((1.0 - surface.roughness) * master.specular_scalar * surface.occlusion * specular_scale());
}

float rim_mask(vec3 normal, float grazing, float far) {
    float height = saturate((v_position.y - v_figure.x) * v_figure.y);
    float widened = pow(max(grazing, 1e-6), 0.5 - 0.45 * DISTANCE_RIM_WIDTH * far);
    return widened * mix(1.0, normal.y * 0.5 + 0.5, master.rim_up_bias) * mix(1.0, height, master.rim_height_bias);
}

void main() {
    Surface surface = master_surface();
    if (HAS(ALPHA_MASK) && surface.alpha < material.alpha_cutoff) discard;
    vec3 normal = safe_normalize(gl_FrontFacing ? v_normal : -v_normal);
    if (HAS(DENTS | SCRATCHES | DIRT)) paint_damage(surface, normal);
    vec3 to_eye = direction_to_eye(v_position);
    float grazing = 1.0 - saturate(dot(surface.normal, to_eye));

    vec3 diffuse = vec3(0.0), specular = vec3(0.0), underglow = vec3(0.0), rim_light = vec3(0.0);
    float skin = 0.0, rim = 0.0, far = 0.0;
#ifdef CHARACTER
    far = farness(v_position);
#endif
#if defined(bSkin) || defined(bUnderglow)
    skin = master.skin_amount * (HAS(VERTEX_COLORS) ? v_color.r : 1.0);
#endif
#if defined(bUseDiffuse) || defined(bUnderglow)
    float facing = facing_sun(surface.normal, normal);
#endif
#ifdef bUseDiffuse
    diffuse = diffuse_response(facing, skin);
#endif
#ifdef bUseSpecular
    specular = specular_response(surface, to_eye, grazing);
#endif
#ifdef bUnderglow
    if (skin > 0.0) {
        underglow = gradient(master.underglow_row, pow(max(grazing, 1e-6), master.underglow_power))
            * (master.underglow_intensity * skin * (1.0 - facing));
    }
#endif
#ifdef bFriendFoeRim
    rim = rim_mask(surface.normal, grazing, far);
    float is_enemy = v_figure.z < 0.0 ? extras.is_enemy : v_figure.z;
    rim_light = gradient(mix(master.ally_rim_row, master.enemy_rim_row, is_enemy), rim) * master.rim_intensity;
#endif

    // Metal keeps some of its colour, or a dull panorama would leave it black.
    vec3 albedo = surface.color * (surface.occlusion * (1.0 - 0.75 * surface.metallic));
    vec3 lit = (albedo * diffuse * diffuse_scale() + underglow) * stylized_sun() + specular;
    vec3 color = lit * mix(1.0, DISTANCE_BRIGHTEN, far) + rim_light + surface.emissive;
#ifdef bDebug
    vec3 terms[] = vec3[](diffuse, specular, surface.normal * 0.5 + 0.5, vec3(surface.occlusion), vec3(rim),
        vec3(skin), underglow, vec3(far), vec3(surface.roughness), vec3(surface.metallic));
    out_color = vec4(terms[int(master.debug_mode) - 1], 0.0);
#else
    write_shaded(Shaded(color, vec3(0.0), vec3(0.0)), v_position);
#endif
}
