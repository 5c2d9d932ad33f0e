// Paints a daylight sky round the sun: clear air, a layer of cloud, and ground below. The sun's
// own disc is left out, since it lights the scene by itself.

#include "common/image_pass.glsl"
#include "noise/noise.glsl"
#include "sky/panorama.glsl"

layout(rgba16f) writeonly uniform image2D panorama;

const vec3 ZENITH = vec3(0.085, 0.21, 0.56); // @cvar r.Sky.ZenithColor The generated sky overhead, by day.
const vec3 HORIZON = vec3(0.6, 0.72, 0.86); // @cvar r.Sky.HorizonColor The generated sky at the horizon, by day.
const vec3 GROUND = vec3(0.13, 0.125, 0.115); // @cvar r.Sky.GroundColor The colour of the ground that surfaces reflect.

const vec3 DUSK = vec3(1.0, 0.5, 0.22);
// The sun under which the colours above are shown as they are.
const float REFERENCE_SUN = 3.85;

float daylight() {
    return luminance(frame.sun_illuminance) / REFERENCE_SUN * mix(0.02, 1.0, smoothstep(-0.15, 0.3, frame.to_sun.y));
}

// Henyey and Greenstein's phase function, scaled so that even scattering is 1.
float scattering(float cosine, float forwardness) {
    return (1.0 - square(forwardness)) * pow(1.0 + square(forwardness) - 2.0 * forwardness * cosine, -1.5);
}

vec3 clear_air(vec3 direction) {
    float towards_sun = dot(direction, frame.to_sun);
    float thickness = exp(-4.2 * pow(max(direction.y, 1e-5), 0.85));
    float dusk = ramp(0.4, 0.0, frame.to_sun.y) * square(towards_sun * 0.4 + 0.6) * thickness;
    vec3 air = mix(mix(ZENITH, HORIZON, thickness), DUSK, dusk) * daylight();
    float glow = 0.008 * scattering(towards_sun, 0.55) + 0.0012 * scattering(towards_sun, 0.9);
    return air + frame.sun_illuminance * glow;
}

// `blur` is the width of a texel on the layer.
float cloud_field(vec2 place, float blur, int octaves) {
    vec3 p = vec3(place, 0.4);
    float sum = 0.0, weight = 0.55;
    for (int octave = 0; octave < octaves; octave++) {
        float noise = textureLod(gradient_noise_map, p / NOISE_PERIOD, log2(blur * 8.0)).w;
        // Folded, the finer octaves billow.
        sum += weight * (octave < 2 ? noise : 2.0 * abs(noise) - 0.55);
        p = NOISE_TWIST * p * 2.2;
        blur *= 2.2;
        weight *= 0.48;
    }
    return sum + 0.95 * frame.clouds - 0.5;
}

vec3 with_clouds(vec3 air, vec3 direction, float texel_angle) {
    // The layer curves down to meet the horizon.
    float reach = 1.15 / (direction.y + 0.12);
    vec2 place = direction.xz * reach + vec2(2.0, 5.0);
    float blur = texel_angle * reach * reach * 0.5;
    float field = cloud_field(place, blur, 6);
    float sunward = cloud_field(place + 0.14 * frame.to_sun.xz - 0.1 * direction.xz, blur, 4);
    float lit = saturate(0.62 + 2.2 * (field - sunward)) * exp(-1.9 * max(field, 0.0));
    float rim = 0.03 * scattering(dot(direction, frame.to_sun), 0.7) * ramp(0.3, 0.0, field);
    vec3 cloud = mix(ZENITH, HORIZON, 0.7) * 0.72 * daylight() + frame.sun_illuminance * (0.17 * lit + rim);
    float cover = smoothstep(0.0, 0.16, field) * smoothstep(0.02, 0.16, direction.y) * ramp(0.0, 0.05, frame.clouds);
    return mix(air, cloud, cover);
}

void main() {
    if (IS_OUTSIDE(panorama)) return;
    vec3 direction = panorama_direction(THREAD_UV(panorama));
    vec3 light = clear_air(normalize(vec3(direction.x, max(direction.y, 0.0) + 1e-4, direction.z)));
    if (direction.y > 0.0) {
        light = with_clouds(light, direction, PI / float(imageSize(panorama).y));
    } else {
        vec3 on_ground = frame.sun_illuminance * saturate(frame.to_sun.y) / PI + mix(ZENITH, HORIZON, 0.4) * daylight();
        light = mix(GROUND * on_ground, light, exp(45.0 * direction.y));
    }
    imageStore(panorama, THREAD_TEXEL, vec4(light, 1.0));
}
