// Finding the particle that a thread stands for, and all that follows from its number.
#ifndef PARTICLES_BURST_GLSL
#define PARTICLES_BURST_GLSL

#include <BurstRecord>
#include <Particle>
#include <ParticleParams>
#include "common/math.glsl"
#include "noise/hash.glsl"

layout(local_size_x = 128) in;
uniform Params { ParticleParams params; };
readonly buffer Bursts { BurstRecord bursts[]; };

BurstRecord burst;
// Within the burst.
uint number;
// On the burst's clock, in seconds.
float birth;
float life;

// Each `stream` gives this particle three more numbers from 0 to 1.
vec3 chance(uint stream) { return hash3(uvec3(burst.seed, number, stream)); }

// An even spread over the directions whose Z is at least `least_z`.
vec3 on_sphere(vec2 place, float least_z) {
    float z = mix(1.0, least_z, place.x), angle = 2.0 * PI * place.y;
    return vec3(vec2(cos(angle), sin(angle)) * sqrt(max(1.0 - z * z, 0.0)), z);
}

void find_particle(uint thread) {
    uint low = 0, high = params.burst_count;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (bursts[middle].first_thread <= thread) low = middle; else high = middle;
    }
    burst = bursts[low];
    number = thread - burst.first_thread;
    birth = burst.duration * chance(0).x;
    // The CPU counts on this order to know how many are alive.
    life = mix(burst.life.y, burst.life.x, (float(number) + 0.5) / float(burst.count));
}

#endif
