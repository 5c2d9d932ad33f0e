// Ambient occlusion at half size: finds the horizons on a few slices through each pixel, and
// integrates the sky between them (Jimenez and others' ground-truth ambient occlusion).

#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "resolve/depth.glsl"

layout(r32f) writeonly uniform image2D visibility;

const float RADIUS = 1.6; // @cvar r.AmbientOcclusion.Radius [0.01, 20] Metres within which things block the sky.
const float CONTRAST = 1.8; // @cvar r.AmbientOcclusion.Contrast [0, 8] Deepens occlusion, to make up for blockers that the camera cannot see.

const int STEPS = 6;

// The cosine, from the view direction, of the highest horizon along `reach` pixels.
float horizon(ivec2 pixel, vec3 center, vec3 to_eye, vec2 reach, float jitter, float lowest) {
    float highest = lowest;
    for (int i = 0; i < STEPS; i++) {
        vec2 offset = reach * square((float(i) + jitter) / STEPS) + normalize(reach) * 1.5;
        vec3 to_blocker = offset_at_pixel(pixel + ivec2(round(offset))) - center;
        float range = length(to_blocker);
        highest = max(highest, mix(lowest, dot(to_blocker, to_eye) / range, ramp(RADIUS, 0.6 * RADIUS, range)));
    }
    return clamp(highest, -1.0, 1.0);
}

// The cosine-weighted sky from the view direction out to an angle, for a normal at `tilt`.
float arc(float angle, float tilt) {
    return (cos(tilt) - cos(2.0 * angle - tilt) + 2.0 * angle * sin(tilt)) / 4.0;
}

void main() {
    if (IS_OUTSIDE(visibility)) return;
    ivec2 pixel = THREAD_TEXEL * 2;
    vec3 center = offset_at_pixel(pixel);
    vec3 to_eye = direction_to_eye(frame.eye + center);
    vec3 normal = safe_normalize(cross(surface_step(pixel, ivec2(0, 1)), surface_step(pixel, ivec2(1, 0))));
    float reach = min(RADIUS * frame.pixels_per_metre / spread_at(depth_at_pixel(pixel)), 0.35 * frame.size.y);

    // A 4x4 pattern, which the blur averages out exactly.
    ivec2 cell = THREAD_TEXEL & 3;
    float turn = (float(((cell.x + cell.y) & 3) * 4 + cell.x) + 0.5) / 16.0;
    float jitter = (float(((cell.y - cell.x) & 3) * 4 + cell.y) + 0.5) / 16.0;

    float open = 1e-5, whole = 1e-5;
    for (uint slice = 0; slice < frame.occlusion_directions && reach > 1.0; slice++) {
        float angle = (float(slice) + turn) * PI / float(frame.occlusion_directions);
        vec2 along = vec2(cos(angle), sin(angle));
        vec3 sideways = along.x * normalize(frame.to_right_edge) + along.y * normalize(frame.to_bottom_edge);
        sideways = normalize(sideways - to_eye * dot(sideways, to_eye));
        vec2 flat_normal = vec2(dot(normal, sideways), max(dot(normal, to_eye), 1e-4));
        float tilt = atan(flat_normal.x, flat_normal.y);

        float ahead = acos(horizon(pixel, center, to_eye, along * reach, jitter, -sin(tilt)));
        float behind = -acos(horizon(pixel, center, to_eye, -along * reach, jitter, sin(tilt)));
        open += length(flat_normal) * (arc(ahead, tilt) + arc(behind, tilt));
        whole += length(flat_normal) * (arc(tilt + PI / 2.0, tilt) + arc(tilt - PI / 2.0, tilt));
    }
    imageStore(visibility, THREAD_TEXEL, vec4(pow(clamp(open / whole, 1e-4, 1.0), CONTRAST)));
}
