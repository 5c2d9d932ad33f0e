// Places and lights one corner of a mesh particle. Its faces are flat and small, so each has one light.

#include <ParticleCorner>
#include "lighting/ambient.glsl"
#include "particles/draw.glsl"

readonly buffer Corners { ParticleCorner corners[]; };

layout(location = 0) flat out vec3 v_light;
layout(location = 1) out vec2 v_uv;

vec3 rotated(vec4 turn, vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

void main() {
    uint particle = uint(gl_VertexIndex) / params.corners, index = uint(gl_VertexIndex) - particle * params.corners;
    Shown look = shown[params.first + particle];
    ParticleCorner corner = corners[index];
    vec3 position = look.position + rotated(look.turn, corner.position.xyz) * look.size;
    gl_Position = look.size > 0.0 ? frame.clip_from_world * vec4(position, 1.0) : NOWHERE;
    v_uv = look.uv + mat2(look.uv_along, look.uv_across) * (corner.position.xz + 0.5);

    vec3 normal = rotated(look.turn, corner.normal.xyz), sun = frame.sun_illuminance * look.sunlight;
    v_light = look.color * (sky_diffuse(normal) + sun * (saturate(dot(normal, frame.to_sun)) / PI) + look.glow);
    if (look.gloss > 0.0) {
        vec3 mirrored = reflect(-direction_to_eye(position), normal);
        vec3 reflection = sky_radiance(mirrored, 0.1) + sun * (4.0 * pow(saturate(dot(mirrored, frame.to_sun)), 80.0));
        v_light = mix(v_light, reflection, look.gloss * mix(0.3, 0.9, pow5(1.0 - saturate(dot(mirrored, normal)))));
    }
}
