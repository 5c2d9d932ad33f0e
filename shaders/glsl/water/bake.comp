// Paints water's default textures, all of which tile.

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "noise/random.glsl"

layout(rgba8) writeonly uniform image2D foam;
layout(rgba8) writeonly uniform image2D normal_detail;
layout(rgba16f) writeonly uniform image2D depth_lut;
layout(rgba8) writeonly uniform image3D caustic;

const vec3 TRANSMITTANCE = vec3(0.68, 0.88, 0.88); // @cvar r.Water.Transmittance [0.001, 1] The light that is left after one metre, in the default DepthLUT.
// The default of the material's LUTDepth.
const float LUT_DEPTH = 14.0;

// The distances to the nearest two of `cells` by `cells` points, which circle once in each `turn`.
vec2 nearest_two(vec2 uv, float cells, float turn) {
    vec2 p = uv * cells, nearest = vec2(9.0);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(p) + vec2(i % 3, i / 3) - 1.0;
        vec3 chance = random(vec3(mod(cell, cells), cells));
        float range = distance(p, cell + 0.5 + 0.4 * sin(2.0 * PI * (chance.xy + turn * sign(chance.z - 0.5))));
        nearest = vec2(min(nearest.x, range), clamp(range, nearest.x, nearest.y));
    }
    return nearest;
}

vec2 warped(vec2 uv, float turn) {
    vec2 angle = 2.0 * PI * uv.yx;
    return uv + 0.022 * sin(2.0 * angle + 2.0 * PI * turn) + 0.011 * sin(5.0 * angle + 3.0 * angle.yx - 2.0 * PI * turn);
}

// Lace between round holes of three sizes.
float lace(vec2 uv) {
    uv = warped(uv, 0.0);
    float large = smoothstep(0.15, 0.75, nearest_two(uv, 6.0, 0.0).x);
    float small = smoothstep(0.1, 0.7, nearest_two(uv, 17.0, 0.0).x);
    float bubbles = smoothstep(0.1, 0.6, nearest_two(uv, 56.0, 0.0).x);
    return mix(0.12, 1.0, large) * mix(0.35, 1.0, small) * mix(0.6, 1.0, bubbles);
}

// A spectrum of sine waves, each a whole number of times across.
vec2 ripple_slope(vec2 uv) {
    const int COUNT = 96;
    vec2 slope = vec2(0.0);
    for (int i = 0; i < COUNT; i++) {
        vec3 chance = random(vec3(i, 7, 3));
        float number = 2.5 * pow(14.0, float(i) / COUNT), heading = 2.6 * (chance.x - 0.5) + 0.5;
        vec2 wave = round(number * vec2(cos(heading), sin(heading)));
        slope += normalize(wave) * pow(number, -0.3) * cos(2.0 * PI * (dot(wave, uv) + chance.y));
    }
    return 0.16 * slope;
}

// Two nets of bright threads, which are brightest where they cross.
float threads(vec2 uv, float turn) {
    vec2 coarse = nearest_two(warped(uv, turn), 5.0, turn), fine = nearest_two(warped(uv.yx, 0.3 - turn), 8.0, turn);
    float first = exp(-11.0 * (coarse.y - coarse.x)) * mix(0.45, 1.0, smoothstep(0.35, 0.75, coarse.x));
    float second = exp(-8.0 * (fine.y - fine.x)) * mix(0.3, 1.0, smoothstep(0.35, 0.75, fine.x));
    return saturate(0.75 * first + 0.35 * second);
}

void main() {
    vec2 uv = THREAD_UV(foam);
    imageStore(foam, THREAD_TEXEL, vec4(vec3(lace(uv)), 1.0));
    vec3 normal = normalize(vec3(ripple_slope(uv) * vec2(-1.0, 1.0), 1.0));
    imageStore(normal_detail, THREAD_TEXEL, vec4(normal * 0.5 + 0.5, 1.0));
    if (!IS_OUTSIDE(depth_lut)) {
        float share = float(THREAD_TEXEL.x) / float(imageSize(depth_lut).x - 1);
        // Light goes down and comes back.
        vec3 tint = pow(TRANSMITTANCE, vec3(2.0 * share * LUT_DEPTH));
        imageStore(depth_lut, THREAD_TEXEL, vec4(tint, 1.0 - square(1.0 - share) * (1.0 - share)));
    }
    ivec3 size = imageSize(caustic);
    for (int slice = 0; slice < size.z && !IS_OUTSIDE(caustic); slice++) {
        imageStore(caustic, ivec3(THREAD_TEXEL, slice), vec4(threads(THREAD_UV(caustic), float(slice) / float(size.z))));
    }
}
