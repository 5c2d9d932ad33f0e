// Sums the rings near the camera into a map of slopes and foam. A wake is many rings.

#include <Ring>
#include <RippleMap>
#include "common/image_pass.glsl"
#include "common/math.glsl"

readonly buffer RippleBlock { RippleMap ripple_area; };
readonly buffer Rings { Ring rings[]; };
layout(rgba16f) writeonly uniform image2D ripple_map;

// In m/s: of the outermost crest, and of the calm that follows the last.
const float FRONT_SPEED = 1.15, CALM_SPEED = 0.35;
const uint WORDS = MAX_RINGS / 32;

// A bit for each ring that reaches this work group.
shared uint nearby[WORDS];

float front(Ring ring) { return ring.radius + FRONT_SPEED * ring.age; }

vec3 disturbance(Ring ring, vec2 place) {
    vec2 outward = place - ring.center;
    float range = length(outward) + 1e-4;
    float inner = 0.6 * ring.radius + CALM_SPEED * ring.age, outer = front(ring) + 0.25;
    float across = ramp(inner, outer, range);
    float left = square(1.0 - ring.progress) * ring.strength;
    // Longer waves outrun shorter ones.
    float phase = 7.0 * (outer - range) * (2.2 - across);
    float slope = 0.42 * left * square(sin(PI * across)) * sin(phase) * inversesqrt(1.0 + range);
    float foam = ramp(0.25, 1.0, ring.strength) * left * ramp(inner + 0.7 * ring.radius + 0.3, 0.3 * inner, range);
    return vec3(outward / range * slope, 0.4 * foam);
}

void main() {
    float texel = ripple_area.side / float(imageSize(ripple_map).x);
    vec2 group_side = vec2(gl_WorkGroupSize.xy) * texel;
    vec2 group_middle = ripple_area.origin + (vec2(gl_WorkGroupID.xy) + 0.5) * group_side;
    if (gl_LocalInvocationIndex < WORDS) nearby[gl_LocalInvocationIndex] = 0;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < rings.length(); i += gl_WorkGroupSize.x * gl_WorkGroupSize.y) {
        float reach = front(rings[i]) + 0.3 * rings[i].radius + 0.3 + group_side.x;
        if (distance(rings[i].center, group_middle) < reach) atomicOr(nearby[i / 32], 1u << i % 32);
    }
    barrier();

    vec2 place = ripple_area.origin + THREAD_UV(ripple_map) * ripple_area.side;
    vec3 sum = vec3(0.0);
    for (uint word = 0; word < WORDS; word++) {
        for (uint bits = nearby[word]; bits != 0; bits &= bits - 1) sum += disturbance(rings[word * 32 + findLSB(bits)], place);
    }
    sum.xy *= inversesqrt(1.0 + 3.0 * dot(sum.xy, sum.xy));
    imageStore(ripple_map, THREAD_TEXEL, vec4(sum.xy, 1.0 - exp(-sum.z), 0.0));
}
