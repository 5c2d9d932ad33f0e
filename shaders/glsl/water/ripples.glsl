// The fine shape of a water surface: layers of wind ripples, and the rings that things push.
#ifndef WATER_RIPPLES_GLSL
#define WATER_RIPPLES_GLSL

#include <RippleMap>
#include "water/inputs.glsl"
#include "water/waves.glsl"

readonly buffer RippleBlock { RippleMap ripple_area; };
// The slope along X and Z, then foam.
uniform sampler2D ripple_map;

struct Relief {
    vec2 slope;
    // The variance of the slopes that are too fine to show, which roughens the surface instead.
    float hidden;
    // -1 in the deepest trough, 1 on the highest crest.
    float crest;
    float foam;
};

// `pixel` is the width of one on the surface.
void add_detail(inout Relief relief, vec2 place, float pixel, vec4 transform, float intensity) {
    vec2 tilt = texture(normal_detail_map, (place - transform.zw * frame.time) * transform.xy).xy * 2.0 - 1.0;
    // Green points up the image, against V.
    relief.slope += intensity * sign(transform.xy) * vec2(-tilt.x, tilt.y) * inversesqrt(max(1.0 - dot(tilt, tilt), 0.2));
    relief.hidden += 0.2 * square(intensity) * ramp(0.004, 0.12, pixel * length(transform.xy));
}

Relief relief_at(vec3 position, mat2x3 axes) {
    vec2 place = position * axes;
    float pixel = length(fwidth(place));
    Relief relief = Relief(vec2(0.0), 0.0, 0.0, 0.0);
    if (HAS(WAVES)) {
        vec3 swell = waves(place, water.waves_radius) * ramp(1.5, 0.3, pixel / (1.0 + 10.0 * water.waves_radius));
        relief.slope = swell.xy;
        relief.crest = swell.z / water.waves_radius;
    }
    add_detail(relief, place, pixel, water.detail0_transform, water.detail0_intensity);
    add_detail(relief, place, pixel, water.detail1_transform, water.detail1_intensity);
    if (HAS(ADDITIONAL_DETAILS)) {
        add_detail(relief, place, pixel, water.detail2_transform, water.detail2_intensity);
        add_detail(relief, place, pixel, water.detail3_transform, water.detail3_intensity);
        add_detail(relief, place, pixel, water.detail4_transform, water.detail4_intensity);
    }
    if (HAS(RINGS)) {
        vec2 uv = (position.xz - ripple_area.origin) / ripple_area.side;
        vec2 to_border = 0.5 - abs(uv - 0.5);
        vec3 rings = texture(ripple_map, uv).xyz * ramp(0.0, 0.08, min(to_border.x, to_border.y));
        relief.slope += vec3(rings.x, 0.0, rings.y) * axes;
        relief.foam = rings.z;
    }
    return relief;
}

#endif
