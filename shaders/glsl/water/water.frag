// A water surface: it reflects the scene and the sky, and bends and tints what lies below.

#include "lighting/antialias.glsl"
#include "lighting/shadow.glsl"
#include "mesh/output.glsl"
#include "mesh/varyings.glsl"
#include "water/reflection.glsl"
#include "water/ripples.glsl"

const float REFRACTION_STRENGTH = 0.45; // @cvar r.Water.Refraction [0, 4] How much ripples bend the view of the bottom.
const float CAUSTICS = 1.0; // @cvar r.Water.Caustics [0, 4] How strongly ripples focus the sun on the bottom.

const vec3 WATER_REFLECTANCE = vec3(0.02);
const float WATER_IOR = 1.33;

// Where in the picture the bottom shows through this point.
vec2 refracted_uv(vec2 uv, vec3 slope, float depth) {
    float below = clamp(depth_at_uv(uv) - depth, 0.0, 1.5);
    vec2 bent = uv_of(v_position - slope * below * REFRACTION_STRENGTH);
    // What stands in front of the water must not be pulled into it.
    return depth_at_uv(bent) > depth ? bent : uv;
}

// The bottom, dimmed by the water on the way down and back, and the water's own glow.
vec3 light_from_below(vec2 uv, vec3 flat_normal, float sunlight) {
    vec3 bottom = frame.eye + offset_at(uv, min(depth_at_uv(uv), 1e4));
    float path = distance(bottom, v_position);
    float drop = max(dot(v_position - bottom, flat_normal), 0.0);

    vec3 sunbeam = refract(-frame.to_sun, flat_normal, 1.0 / WATER_IOR);
    vec2 entry = bottom.xz + sunbeam.xz * (drop / min(sunbeam.y, -0.2));
    float focus = CAUSTICS * ramp(0.0, 0.5, drop) * saturate(3.0 * water.ripple) * saturate(3.0 * frame.to_sun.y);
    vec3 seen = textureLod(behind_color, uv, 0.0).rgb;
    seen *= max(1.0 + (caustics(entry) - 1.0) * focus * sunlight_at(bottom, flat_normal), 0.0);

    vec3 daylight = sky_diffuse(flat_normal) + frame.sun_illuminance * (saturate(frame.to_sun.y) * mix(0.4, 1.0, sunlight) / PI);
    vec3 surviving = exp(-water.extinction * path);
    // From below, the air is what lies beyond, and it takes nothing away.
    if (!gl_FrontFacing) return seen;
    return seen * surviving * exp(-water.extinction * drop) + water.deep_color * daylight * (1.0 - surviving);
}

void main() {
    vec3 flat_normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 to_eye = direction_to_eye(v_position);
    vec3 gradient = ripple_gradient(v_position);
    vec3 slope = gradient - flat_normal * dot(gradient, flat_normal);
    vec3 normal = normalize(flat_normal - slope);
    float roughness = filter_roughness(0.04, normal);
    float sunlight = sunlight_at(v_position, flat_normal);

    // A ripple that would reflect the water itself shows the horizon instead.
    vec3 mirrored = reflect(-to_eye, normal);
    mirrored = normalize(mirrored + flat_normal * max(0.01 - dot(mirrored, flat_normal), 0.0));
    vec4 traced = trace_reflection(v_position, mirrored);
    vec3 reflection = mix(sky_radiance(mirrored, 0.5 * roughness), traced.rgb, traced.a);

    vec2 uv = gl_FragCoord.xy / frame.size;
    float depth = depth_of(v_position);
    vec3 below = light_from_below(refracted_uv(uv, slope, depth), flat_normal, sunlight);

    vec3 halfway = safe_normalize(to_eye + frame.to_sun);
    vec3 glint = frame.sun_illuminance * sunlight * fresnel(WATER_REFLECTANCE, saturate(dot(to_eye, halfway)))
        * highlight(roughness, normal, to_eye, frame.to_sun, halfway);
    vec3 color = mix(below, reflection, fresnel(WATER_REFLECTANCE, saturate(dot(normal, to_eye)))) + glint;

    // The last centimetres fade out, so the shore has no hard line.
    float thickness = (depth_at_uv(uv) - depth) * dot(to_eye, flat_normal);
    float share = thickness < 0.0 ? 1.0 : ramp(0.0, 0.02, thickness);
    write_shaded(Shaded(color * share, vec3(0.0), vec3(1.0 - share)), v_position);
}
