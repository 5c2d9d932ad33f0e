// Bakes both kinds of noise in noise/noise.glsl.

#include "noise/period.glsl"
#include "noise/random.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

layout(rgba16f) writeonly uniform image3D gradient;
layout(rgba16f) writeonly uniform image3D cells;

vec3 tiled_random(vec3 cell) { return random(mod(cell, NOISE_PERIOD)); }

vec4 perlin(vec3 p) {
    vec3 f = fract(p);
    vec3 fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    vec3 fade_slope = 30.0 * f * f * (f - 1.0) * (f - 1.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 slope = normalize(tiled_random(floor(p) + corner) - 0.5);
        float value = dot(slope, f - corner);
        vec3 w = mix(1.0 - fade, fade, corner);
        vec3 w_slope = (corner * 2.0 - 1.0) * fade_slope * w.yzx * w.zxy;
        sum += vec4(slope, value) * (w.x * w.y * w.z) + vec4(w_slope * value, 0.0);
    }
    // Spreads the values over about -1 to 1.
    return sum * 2.0;
}

vec4 worley(vec3 p) {
    vec4 nearest = vec4(0.0, 0.0, 0.0, 2.0);
    for (int i = 0; i < 27; i++) {
        vec3 cell = floor(p) + vec3(i % 3, i / 3 % 3, i / 9) - 1.0;
        vec3 offset = p - cell - tiled_random(cell.yzx);
        if (length(offset) < nearest.w) nearest = vec4(offset, length(offset));
    }
    return nearest;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec3 p = (vec3(texel) + 0.5) / vec3(imageSize(gradient)) * NOISE_PERIOD;
    imageStore(gradient, texel, perlin(p));
    imageStore(cells, texel, worley(p));
}
