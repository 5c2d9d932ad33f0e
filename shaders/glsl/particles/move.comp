// Gives birth to particles, and moves them on to the frame's time.

#include "particles/obstacles.glsl"

buffer Particles { Particle particles[]; };

const float LONGEST_STEP = 1.0 / 59.0;
// A burst that is far behind catches up in this many longer steps.
const float MOST_STEPS = 48.0;
// How far a particle is kept off a surface, in metres.
const float SKIN = 0.002;
const float FRICTION = 0.8;
// Slower than this, in m/s, a particle stays on ground that is level enough.
const float REST_SPEED = 0.4;
// Lying further above its floor than this, in metres, a particle has stalled.
const float STALL_HEIGHT = 0.1;

// Turns Z to a unit vector, by Duff and others' branchless basis.
mat3 basis_about(vec3 z) {
    float side = z.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + z.z), b = z.x * z.y * a;
    return mat3(vec3(1.0 + side * z.x * z.x * a, side * b, -side * z.x), vec3(b, side + z.y * z.y * a, -z.y), z);
}

// Mirrors what points into the shielded face.
vec3 shielded(vec3 offset) { return offset - 2.0 * min(dot(offset, burst.shield), 0.0) * burst.shield; }

Particle newborn() {
    vec3 scatter = chance(1), aim = chance(2);
    vec3 position = burst.origin + burst.velocity * birth
        + mat3(burst.half_x, burst.half_y, burst.half_z) * (2.0 * chance(3) - 1.0)
        + shielded(on_sphere(scatter.xy, -1.0) * (burst.radius * pow(scatter.z, 1.0 / 3.0)));
    vec3 heading = shielded(basis_about(burst.direction) * on_sphere(aim.xy, burst.least_cosine));
    return Particle(position, 0.0, heading * mix(burst.speed.x, burst.speed.y, aim.z) + burst.velocity * burst.inherit, 0.0);
}

// The Arnold-Beltrami-Childress flow, which swirls and has no sinks.
vec3 eddies(vec3 position, float time) {
    vec3 phase = 1.7 * position + time;
    return 0.7 * (sin(phase.zxy) + cos(phase.yzx));
}

void collide(inout Particle particle, Contact contact) {
    particle.position += contact.normal * SKIN;
    float closing = max(-dot(particle.velocity, contact.normal), 0.0);
    vec3 sliding = particle.velocity + contact.normal * closing;
    sliding *= saturate(1.0 - FRICTION * closing / max(length(sliding), 1e-6) * (0.3 + chance(4).x));
    particle.velocity = sliding + contact.normal * (closing * burst.bounce * (0.5 + 0.5 * chance(4).y));

    bool rests = contact.normal.y > 0.75 && length(particle.velocity) < REST_SPEED;
    bool has_stalled = rests && burst.collision == SEEKS_FLOOR && particle.position.y > burst.floor + STALL_HEIGHT;
    if (rests) particle = Particle(particle.position, particle.tumble, vec3(0.0), 1e-6);
    if (has_stalled || burst.collision == DIES_ON_CONTACT) particle.rest = -1.0;
}

void advance(inout Particle particle, float time, float seconds) {
    particle.velocity.y -= burst.gravity * seconds;
    if (burst.turbulence > 0.0) particle.velocity += eddies(particle.position, time) * (burst.turbulence * seconds);
    particle.velocity *= exp(-burst.drag * seconds);
    particle.tumble += seconds;
    vec3 to = particle.position + particle.velocity * seconds;
    Contact contact = Contact(2.0, vec3(0.0));
    if (burst.collision != PASSES_THROUGH) contact = first_contact(particle.position, to);
    particle.position = mix(particle.position, to, min(contact.share, 1.0));
    if (contact.share <= 1.0) collide(particle, contact);
}

void main() {
    if (gl_GlobalInvocationID.x >= params.threads) return;
    find_particle(gl_GlobalInvocationID.x);
    if (burst.ages.y <= birth) return;

    Particle particle = burst.ages.x <= birth ? newborn() : particles[burst.first_particle + number];
    float time = max(burst.ages.x, birth);
    float steps = min(ceil((burst.ages.y - time) / LONGEST_STEP), MOST_STEPS);
    float seconds = (burst.ages.y - time) / max(steps, 1.0);
    for (; steps > 0.0 && particle.rest == 0.0; steps--, time += seconds) advance(particle, time, seconds);
    if (particle.rest > 0.0) particle.rest += steps * seconds;
    particles[burst.first_particle + number] = particle;
}
