// A water surface from either side. It takes what is behind it from a copy of the scene.

#include "lighting/antialias.glsl"
#include "mesh/output.glsl"
#include "mesh/varyings.glsl"
#include "water/foam.glsl"
#include "water/light.glsl"
#include "water/marks.glsl"
#include "water/reflection.glsl"
#include "water/volumes.glsl"

const vec3 WATER_REFLECTANCE = vec3(0.02);

struct Point {
    // Out of the water, without and with its relief.
    vec3 up;
    vec3 normal;
    vec3 slope;
    vec3 to_eye;
    float roughness;
    float sunlight;
    // A place in the picture that shows what is behind, and the distance to that along the view.
    vec2 uv;
    float gap;
};

// At the outline of something in front, the pixel's own depth may be that thing's.
vec2 uv_behind(float depth) {
    const ivec2 NEIGHBOURS[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
    ivec2 pixel = ivec2(gl_FragCoord.xy), found = pixel;
    for (int i = 0; i < NEIGHBOURS.length() && depth_at_pixel(found) < depth; i++) found = pixel + NEIGHBOURS[i];
    return (vec2(found) + 0.5) / frame.size;
}

vec2 refracted_uv(Point point) {
    vec2 bent = uv_of(v_position - point.slope * (min(point.gap, 1.5) * water.refraction_scale));
    // What stands in front of the water must not be pulled into it, by the filter either.
    vec4 depths = textureGather(scene_depth, bent);
    bool is_behind = all(greaterThan(depths, vec4(depth_of(v_position))));
    return is_behind ? bent : point.uv;
}

// What a white matt surface that lies on the water shows.
vec3 daylight_on(Point point) {
    return sky_diffuse(point.normal) + frame.sun_illuminance * (saturate(dot(point.normal, frame.to_sun)) * point.sunlight / PI);
}

// The light that scatters back out of the water itself.
vec3 subsurface(Point point, Relief relief) {
    vec3 sun = frame.sun_illuminance * (mix(0.3, 1.0, point.sunlight) / PI);
    float diffuse = water.diffuse_intensity * saturate(dot(point.normal, frame.to_sun));
    // The side of a wave that faces the eye is thin, and glows most with the sun behind it.
    float thin = saturate(4.0 * dot(point.normal - point.up, point.to_eye) + 0.25 * relief.crest);
    float through = water.intensity_through_waves * thin * square(0.5 - 0.5 * dot(point.to_eye, frame.to_sun)) * 2.5;
    return water.color * (sky_diffuse(point.up) * water.ambient_intensity + sun * (diffuse + through));
}

vec3 light_from_the_depths(Point point, Relief relief, float foam) {
    vec2 uv = refracted_uv(point);
    float bottom_depth = min(depth_at_uv(uv), 1e4);
    vec3 bottom = frame.eye + offset_at(uv, bottom_depth);
    float drop = max(dot(v_position - bottom, point.up), 0.0);
    // Refraction steepens a grazing ray, so its way through the water is never far longer than the drop.
    float path = mix(distance(bottom, v_position), drop, 0.6 * ramp(1e3, 50.0, bottom_depth));
    vec4 tint = tint_at_depth((drop + path) / 2.0);
    float pixel = spread_at(bottom_depth) / frame.pixels_per_metre * inversesqrt(max(dot(point.to_eye, point.up), 0.02));
    vec3 seen = textureLod(behind_color, uv, 0.0).rgb * tint.rgb * caustics(bottom, drop, point.up, pixel);
    vec3 bubbles = water.color * daylight_on(point) * (water.intensity_around_foam * saturate(foam));
    return mix(seen, subsurface(point, relief), tint.a) + bubbles;
}

vec3 seen_from_above(Point point, Relief relief, float foam) {
    vec3 mirrored = reflect(-point.to_eye, point.normal);
    float climb = dot(mirrored, point.up);
    // A ray that would meet another wave shows the horizon instead, and darker.
    mirrored = normalize(mirrored + point.up * max(0.01 - climb, 0.0));
    float open = 1.0 - water.reflection_occlusion * ramp(water.reflection_occlusion_slope, water.reflection_occlusion_slope - 0.12, climb);
    float blur = max(water.reflection_roughness, 0.5 * point.roughness);
    vec3 reflection = open * reflection_at(v_position, mirrored, point.slope, blur, sky_radiance(mirrored, blur));

    vec3 halfway = safe_normalize(point.to_eye + frame.to_sun);
    vec3 glint = frame.sun_illuminance * point.sunlight * fresnel(WATER_REFLECTANCE, saturate(dot(point.to_eye, halfway)))
        * highlight(point.roughness, point.normal, point.to_eye, frame.to_sun, halfway);
    // Far away, the ripples that face the eye hide those that do not.
    float facing = saturate(dot(point.normal, point.to_eye) + sqrt(relief.hidden));
    return mix(light_from_the_depths(point, relief, foam), reflection, fresnel(WATER_REFLECTANCE, facing)) + glint;
}

// The whole sky shows in a window overhead. Beyond it, the surface mirrors the depths.
vec3 seen_from_below(Point point) {
    vec3 into_air = refract(-point.to_eye, -point.normal, WATER_IOR);
    float mirrored_share = fresnel(WATER_REFLECTANCE, saturate(dot(into_air, point.normal))).x;
    vec2 uv = refracted_uv(point);
    vec3 sky = sky_radiance(into_air + point.up * 1e-3, 0.0);
    sky += frame.sun_illuminance * point.sunlight * pow(saturate(dot(into_air, frame.to_sun)), 300.0);
    vec3 above = depth_at_uv(uv) > 1e4 ? sky : textureLod(behind_color, uv, 0.0).rgb;

    vec3 mirrored = reflect(-point.to_eye, point.normal);
    vec3 fog = fog_color(saturate(-dot(mirrored, point.up)) * water.fog_transparency / 3.0, point.up);
    float range;
    vec4 traced = trace_reflection(v_position, mirrored, 0.1, range);
    vec3 depths = mix(fog, traced.rgb * tint_at_depth(range / 4.0).rgb, traced.a * through_fog(range));
    return mix(above, depths, mirrored_share);
}

void main() {
    Point point;
    point.up = normalize(v_normal);
    point.to_eye = direction_to_eye(v_position);
    mat2x3 axes = surface_axes(point.up);
    Relief relief = relief_at(v_position, axes);
    point.slope = axes * relief.slope;
    point.slope -= point.up * dot(point.slope, point.up);
    point.normal = normalize(point.up - point.slope);
    // Ripples smaller than a pixel widen the glints, which would otherwise shimmer.
    point.roughness = filter_roughness(sqrt(sqrt(square(square(water.reflection_roughness)) + relief.hidden)), point.normal);
    point.sunlight = sunlight_at(v_position, point.up);
    float depth = depth_of(v_position);
    point.uv = uv_behind(depth);
    point.gap = abs(depth_at_uv(point.uv) - depth) / dot(point.to_eye, -frame.forward);
    float thickness = point.gap * max(abs(dot(point.to_eye, point.up)), 0.02);

    float amount = foam_amount(relief, thickness);
    vec4 foam = foam_at(v_position * axes, relief, amount);
    vec4 floating = decals_at(v_position, point.slope);
    floating += vec4(foam.rgb, 1.0) * foam.a * (1.0 - floating.a);
    if (is_cut_out(v_position)) discard;

    vec3 color = gl_FrontFacing ? seen_from_above(point, relief, amount) : seen_from_below(point);
    color = color * (1.0 - floating.a) + floating.rgb * daylight_on(point) * (gl_FrontFacing ? 1.0 : 0.5);
    vec4 air = haze(v_position);
    float share = saturate(thickness / max(water.soft_intersection, 1e-6));
    color = mix(textureLod(behind_color, point.uv, 0.0).rgb, color * air.a + air.rgb, share);
    out_color = vec4(clamp(color, 0.0, BRIGHTEST), alpha_of_marks(water_view.marks | (gl_FrontFacing ? 0 : MARK_FROM_BELOW)));
}
