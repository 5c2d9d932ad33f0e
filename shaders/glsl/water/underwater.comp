// The view from under water: caustics, fog and sunbeams, and the waterline across the lens.

#include <UnderwaterParams>
#include "common/image_pass.glsl"
#include "post/layers.glsl"
#include "resolve/scene.glsl"
#include "water/light.glsl"

uniform Params { UnderwaterParams params; };
uniform SceneSampler depth_buffer;
layout(rgba16f) writeonly uniform image2D target;

// In metres. Sunbeams beyond this are lost in the fog.
const float SHAFT_REACH = 14.0;

float depth_under(vec3 position) { return -dot(params.surface, vec4(position, 1.0)); }

vec3 point_at(ivec2 pixel, float depth) { return frame.eye + offset_at((vec2(pixel) + 0.5) / frame.size, min(depth, 1e4)); }

// Within reach of the waves, this goes by the surface that was really drawn: by the side of it
// that a ray meets, or else by where the ray ends, since it crossed nothing on its way.
bool is_submerged(ivec2 pixel) {
    float lens_depth = depth_under(point_at(pixel, metres_of(1.0)));
    if (abs(lens_depth) > water.waves_radius) return lens_depth > 0.0;
    if (has_mark(pixel, MARK_WATER)) return has_mark(pixel, MARK_FROM_BELOW);
    return depth_under(point_at(pixel, depth_at_pixel(pixel))) > 0.0;
}

// How much brighter the fog is along a ray than it would be under a flat surface.
float shafts(vec3 from, vec3 direction, float range) {
    if (!HAS(SHAFTS)) return 0.0;
    vec3 up = params.surface.xyz;
    float stride = min(range, SHAFT_REACH) / float(params.shaft_steps);
    // Interleaved gradient noise hides the steps.
    float jitter = fract(52.98292 * fract(dot(vec2(THREAD_TEXEL), vec2(0.06711056, 0.00583715))));
    float mean = textureLod(caustic_map, vec3(0.0), 16.0).r, sum = 0.0;
    for (float i = jitter; i < float(params.shaft_steps); i++) {
        vec3 point = from + direction * (i * stride);
        float depth = depth_under(point);
        vec3 place = sunbeam_place(point, depth, up);
        float beam = max(textureLod(caustic_map, place * vec3(0.3, 0.3, 0.5), 1.5).r - mean, 0.0);
        sum += beam * sunlight_at(point, up) * square(daylight_at(depth)) * through_fog(i * stride);
    }
    float towards_sun = 0.5 - 0.5 * dot(direction, refract(-frame.to_sun, up, 1.0 / WATER_IOR));
    return water.shafts_intensity * sum * stride * mix(0.5, 2.6, square(towards_sun));
}

void main() {
    if (IS_OUTSIDE(target)) return;
    ivec2 pixel = THREAD_TEXEL;
    bool is_under = is_submerged(pixel);
    vec3 up = params.surface.xyz, lens = point_at(pixel, metres_of(1.0));
    vec3 direction = -direction_to_eye(lens);
    float stretch = 1.0 / dot(direction, frame.forward);

    vec3 bottom = point_at(pixel, depth_at_pixel(pixel));
    float bottom_depth = max(depth_under(bottom), 0.0), pixel_width = spread_at(depth_of(bottom)) / frame.pixels_per_metre;
    vec3 daylight = tint_at_depth(bottom_depth / 2.0).rgb * daylight_at(bottom_depth)
        * caustics(bottom, bottom_depth, up, pixel_width);
    float range = metres_of(texelFetch(depth_buffer, pixel, 0).r) * stretch;
    // The fog that a ray gathers is, on the whole, from this far along it.
    vec3 fog = fog_color(depth_under(lens + direction * min(range / 2.0, water.fog_transparency / 3.0)), up);
    vec3 beams = water.fog_color * frame.sun_illuminance * (is_under ? shafts(lens, direction, range) : 0.0) / PI;

    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec3 color = scene_sample(pixel, i);
        if (is_under) {
            bool is_surface = texelFetch(scene, pixel, i).a < 0.0;
            float left = through_fog(metres_of(texelFetch(depth_buffer, pixel, i).r) * stretch);
            color = mix(fog, is_surface ? color : color * daylight, left) + beams;
        }
        sum += weighed(color);
    }

    // Water clings to the lens in a thin dark line.
    float width = max(frame.size.y / 270.0, 1.0), line = 0.0;
    for (int i = -2; i <= 2; i++) line += float(is_submerged(pixel + ivec2(0, round(0.5 * width * float(i)))) != is_under);
    imageStore(target, pixel, vec4(mix(sum.rgb / sum.a, 0.6 * fog_color(0.0, up), saturate(0.4 * line)), 0.0));
}
