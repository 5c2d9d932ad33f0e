// One level of the reflection cube: the sky as a surface of this roughness reflects it.

#include <PrefilterParams>
#include "common/image_pass.glsl"
#include "lighting/brdf.glsl"
#include "sky/cube.glsl"
#include "sky/panorama.glsl"

uniform Params { PrefilterParams params; };
layout(rgba16f) writeonly uniform image2DArray faces;

// Samples GGX by importance. Each sample reads a mip level as wide as its share of the lobe,
// so a few are enough (Křivánek and Colbert).
vec3 blurred(vec3 normal, float alpha, float texel_angle) {
    vec3 tangent = normalize(cross(abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    mat3 basis = mat3(tangent, cross(normal, tangent), normal);
    float count = ceil(8.0 + 120.0 * alpha);
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < count; i++) {
        float share = i / count, turn = i * PI * (3.0 - sqrt(5.0));
        float cosine = sqrt((1.0 - share) / (1.0 + (square(alpha) - 1.0) * share));
        vec3 halfway = basis * vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - square(cosine)), cosine);
        vec3 direction = reflect(-normal, halfway);
        float angle = max(sqrt(4.0 / (count * ggx(alpha, cosine))), texel_angle);
        sum += vec4(panorama_light(direction, angle), 1.0) * saturate(dot(normal, direction));
    }
    return sum.rgb / sum.a;
}

void main() {
    if (IS_OUTSIDE(faces)) return;
    vec3 direction = normalize(cube_direction(gl_GlobalInvocationID.z, THREAD_UV(faces)));
    float texel_angle = PI / 2.0 / float(imageSize(faces).x);
    vec3 light = params.roughness > 0.0 ? blurred(direction, square(params.roughness), texel_angle)
                                        : panorama_light(direction, texel_angle);
    imageStore(faces, ivec3(gl_GlobalInvocationID), vec4(min(light, 60000.0), 1.0));
}
