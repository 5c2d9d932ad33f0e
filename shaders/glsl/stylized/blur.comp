// One mip level of a master's panorama. As a cube it has no seam, does not pinch at the poles, and
// is read with no trigonometry.

#include <PrefilterParams>
#include "common/image_pass.glsl"
#include "sky/cube.glsl"
#include "sky/panorama.glsl"

uniform Params { PrefilterParams params; };
uniform sampler2D sharp;
layout(rgba16f) writeonly uniform image2DArray blurred;

const float GOLDEN_ANGLE = 2.39996323;

void main() {
    if (IS_OUTSIDE(blurred)) return;
    vec3 axis = normalize(cube_direction(gl_GlobalInvocationID.z, THREAD_UV(blurred)));
    vec3 across = normalize(cross(axis, abs(axis.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0))), up = cross(across, axis);
    float texel_angle = PI / 2.0 / float(imageSize(blurred).y);
    int taps = params.roughness == 0.0 ? 1 : imageSize(blurred).y > 32 ? 12 : 128;
    float radius = taps == 1 ? 0.0 : min(2.0 * texel_angle, PI / 2.0);
    float gap = taps == 1 ? texel_angle : 2.0 * radius / sqrt(float(taps));
    float level = log2(max(gap * float(textureSize(sharp, 0).y) / PI, 1.0));

    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        float share = (float(i) + 0.5) / float(taps), turn = float(i) * GOLDEN_ANGLE, angle = radius * sqrt(share);
        vec3 direction = axis * cos(angle) + (across * cos(turn) + up * sin(turn)) * sin(angle);
        sum += vec4(textureLod(sharp, panorama_uv(direction), level).rgb, 1.0) * square(1.0 - share);
    }
    imageStore(blurred, ivec3(gl_GlobalInvocationID), sum / sum.a);
}
