// One mip level of a master's panorama. It is blurred over directions, not over texels, so it has
// no seam and does not pinch at the poles.

#include <PrefilterParams>
#include "common/image_pass.glsl"
#include "sky/panorama.glsl"

uniform Params { PrefilterParams params; };
uniform sampler2D sharp;
layout(rgba16f) writeonly uniform image2D blurred;

const float GOLDEN_ANGLE = 2.39996323;

void main() {
    if (IS_OUTSIDE(blurred)) return;
    vec3 axis = panorama_direction(THREAD_UV(blurred));
    vec3 across = normalize(cross(axis, vec3(0.0, 1.0, 0.0))), up = cross(across, axis);
    int taps = params.roughness == 0.0 ? 1 : imageSize(blurred).y > 64 ? 12 : 128;
    float radius = taps == 1 ? 0.0 : min(2.0 * PI / float(imageSize(blurred).y), PI / 2.0);
    float gap = max(2.0 * radius / sqrt(float(taps)), PI / float(imageSize(blurred).y) * float(taps == 1));
    float level = log2(max(gap * float(textureSize(sharp, 0).y) / PI, 1.0));

    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        float share = (float(i) + 0.5) / float(taps), turn = float(i) * GOLDEN_ANGLE, angle = radius * sqrt(share);
        vec3 direction = axis * cos(angle) + (across * cos(turn) + up * sin(turn)) * sin(angle);
        sum += vec4(textureLod(sharp, panorama_uv(direction), level).rgb, 1.0) * square(1.0 - share);
    }
    imageStore(blurred, THREAD_TEXEL, sum / sum.a);
}
