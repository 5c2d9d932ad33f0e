// Works out how each particle in view looks, so that drawing it costs little.

#include <Shown>
#include <TextureSpot>
#include "lighting/ambient.glsl"
#include "lighting/shadow.glsl"
#include "particles/burst.glsl"

readonly buffer Particles { Particle particles[]; };
readonly buffer Spots { TextureSpot spots[]; };
writeonly buffer Showns { Shown shown[]; };
// A key that puts the furthest sprite first, and its thread.
writeonly buffer Order { uvec2 order[]; };

// The seconds in which a mesh shrinks away at the end of its life, at most.
const float SHRINK_TIME = 0.6;
// The seconds in which one that has come to rest falls flat.
const float SETTLE_TIME = 0.06;

vec4 rotation(vec3 axis, float angle) { return vec4(axis * sin(0.5 * angle), cos(0.5 * angle)); }

// A small triangle that lies within one that the object itself uses.
void pick_spot(inout Shown look) {
    vec3 pick = chance(7);
    TextureSpot spot = spots[burst.first_spot + min(uint(pick.z * float(burst.spot_count)), burst.spot_count - 1)];
    vec2 within = pick.x + pick.y > 1.0 ? 1.0 - pick.xy : pick.xy;
    look.uv = mix(spot.a + within.x * (spot.b - spot.a) + within.y * (spot.c - spot.a), (spot.a + spot.b + spot.c) / 3.0, 0.1);
    float share = min(look.size / max(spot.size, 1e-6), 0.45);
    look.uv_along = (spot.a - look.uv) * share;
    look.uv_across = (spot.b - look.uv) * share;
}

void show_mesh(inout Shown look, Particle particle, float age) {
    if (burst.spot_count > 0) pick_spot(look);
    vec3 spin = chance(6);
    vec4 flying = rotation(on_sphere(spin.xy, -1.0), 2.0 * PI * spin.z + burst.spin * (0.3 + 0.7 * spin.z) * particle.tumble);
    vec4 lying = normalize(vec4(0.12 * flying.x, cos(40.0 * spin.x), 0.12 * flying.z, sin(40.0 * spin.x)));
    look.turn = normalize(mix(flying, dot(flying, lying) < 0.0 ? -lying : lying, saturate(particle.rest / SETTLE_TIME)));
    look.size *= smoothstep(0.0, min(SHRINK_TIME, 0.3 * life), life - age);
    look.position.y += 0.03 * look.size;
    look.color *= 0.8 + 0.35 * chance(5).y;
}

void show_sprite(inout Shown look, Particle particle, float age) {
    float spent = age / life;
    vec3 spin = chance(6);
    look.turn = vec4(particle.velocity * min(burst.stretch, age), 2.0 * PI * spin.x + burst.spin * (2.0 * spin.y - 1.0) * age);
    look.variety = vec2(64.0 * spin.z, 0.5 * age);
    look.opacity *= burst.shape == PUFF_SHAPE ? ramp(0.0, 0.08, spent) * square(1.0 - spent) * 1.6 : ramp(1.0, 0.75, spent);
    // A cloud that the camera enters thins out, instead of filling the picture.
    look.opacity = saturate(look.opacity) * ramp(0.3, 1.2, depth_of(look.position) / look.size);
    if (look.opacity < 0.003) look.size = 0.0;

    // Fine matter scatters the sun to all sides, and most of all onwards.
    float onwards = saturate(-dot(direction_to_eye(look.position), frame.to_sun));
    vec3 sun = frame.sun_illuminance * look.sunlight * (0.6 + 0.7 * square(onwards)) / PI;
    vec3 sky = mix(sky_diffuse(vec3(0.0, 1.0, 0.0)), sky_diffuse(vec3(0.0, -1.0, 0.0)), 0.3);
    vec4 air = haze(look.position);
    look.color = burst.shape == SPARK_SHAPE ? look.color * look.glow * air.a : look.color * (sun + sky + look.glow) * air.a + air.rgb;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread >= params.threads) return;
    find_particle(thread);
    float age = burst.ages.y - birth;

    Shown look = Shown(burst.origin, 0.0, vec4(0.0), burst.color, burst.opacity, vec2(0.0), vec2(0.0), vec2(0.0), 0.0, burst.gloss, 0.0, burst.shape, vec2(0.0));
    Particle particle = particles[burst.first_particle + number];
    if (age > 0.0 && age < life && particle.rest >= 0.0) {
        float left = 1.0 - age / life;
        look.position = particle.position;
        // Small ones are the most common.
        look.size = mix(burst.size.x, burst.size.y, square(chance(5).x)) * mix(burst.grow, 1.0, square(left));
        look.glow = burst.glow * square(left);
        look.sunlight = sunlight_at(look.position + vec3(0.0, 0.25 * look.size, 0.0), frame.to_sun);
        if (burst.shape == MESH_SHAPE) show_mesh(look, particle, age); else show_sprite(look, particle, age);
    }
    shown[thread] = look;
    if (thread < params.sprites) order[thread] = uvec2(~floatBitsToUint(max(depth_of(look.position), 0.0)), thread);
}
