// Depth of field. Each pixel gathers the neighbours whose own blur reaches it.

#include <FocusParams>
#include "common/image_pass.glsl"
#include "common/math.glsl"
#include "post/layers.glsl"

uniform Params { FocusParams params; };
uniform sampler2D scene;
layout(rgba16f) writeonly uniform image2D target;

const float GOLDEN_ANGLE = 2.39996;

// In pixels. It is negative in front of the focus.
float blur_radius(ivec2 pixel, float focus) {
    return has_mark(pixel, MARK_NO_DEPTH_OF_FIELD) ? 0.0 : params.radius * max(1.0 - focus / post_depth(pixel), -1.0);
}

void main() {
    if (IS_OUTSIDE(target)) return;
    float focus = params.distance > 0.0 ? params.distance : min(post_depth(ivec2(frame.size) / 2), 1e4);
    float own = blur_radius(THREAD_TEXEL, focus);
    vec4 sum = vec4(texelFetch(scene, THREAD_TEXEL, 0).rgb, 1.0);
    uint taps = has_mark(THREAD_TEXEL, MARK_NO_DEPTH_OF_FIELD) ? 0 : params.taps;
    for (uint i = 0; i < taps; i++) {
        // Denser near the middle, where a small blur needs its taps.
        float range = params.radius * pow((float(i) + 1.0) / float(taps), 0.7);
        vec2 place = vec2(THREAD_TEXEL) + 0.5 + range * vec2(cos(GOLDEN_ANGLE * float(i)), sin(GOLDEN_ANGLE * float(i)));
        float theirs = blur_radius(ivec2(place), focus);
        // What is behind must not spread over something sharper.
        float reach = theirs > own ? min(abs(theirs), 2.0 * abs(own)) : abs(theirs);
        vec3 color = textureLod(scene, place / frame.size, 0.0).rgb;
        sum += vec4(mix(sum.rgb / sum.a, color, ramp(range - 0.5, range + 0.5, reach) * saturate(reach)), 1.0);
    }
    imageStore(target, THREAD_TEXEL, vec4(sum.rgb / sum.a, 0.0));
}
