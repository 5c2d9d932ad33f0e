// One corner of a sprite, which faces the camera and is drawn out along its motion.

#include "particles/draw.glsl"

readonly buffer Order { uvec2 order[]; };

// From -1 to 1 across the sprite.
layout(location = 0) out vec2 v_place;
layout(location = 1) flat out vec4 v_color;
// Its variety, its depth and its size.
layout(location = 2) flat out vec4 v_traits;
layout(location = 3) flat out uint v_shape;

// A sprite that is narrower than this, in pixels, is widened and made fainter, or it would flicker.
const float NARROWEST = 1.6;

void main() {
    uint sprite = uint(gl_VertexIndex) / params.corners, corner = uint(gl_VertexIndex) % params.corners;
    Shown look = shown[order[sprite].y];
    v_place = vec2((0x16u >> corner) & 1u, (0x34u >> corner) & 1u) * 2.0 - 1.0;

    float depth = depth_of(look.position);
    float width = max(look.size, NARROWEST * spread_at(depth) / frame.pixels_per_metre);
    mat2x3 screen = mat2x3(normalize(frame.to_right_edge), normalize(frame.to_bottom_edge));
    vec2 motion = look.turn.xyz * screen;
    float streak = length(motion);
    vec2 along = streak > 1e-5 ? motion / streak : vec2(cos(look.turn.w), sin(look.turn.w));
    vec2 offset = along * (v_place.x * (width + streak) - streak) + vec2(-along.y, along.x) * (v_place.y * width);
    gl_Position = look.size > 0.0 ? frame.clip_from_world * vec4(look.position + screen * offset * 0.5, 1.0) : NOWHERE;

    v_color = vec4(look.color, look.opacity * look.size / width);
    v_traits = vec4(look.variety, depth, look.size);
    v_shape = look.shape;
}
