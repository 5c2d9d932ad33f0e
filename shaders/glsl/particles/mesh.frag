// A mesh particle, with its spot of the texture of what it came off.

#include "common/features.glsl"
#include "resolve/samples.glsl"

uniform sampler2D source_map;
uniform SceneSampler depth_buffer;

layout(location = 0) flat in vec3 v_light;
layout(location = 1) in vec2 v_uv;
layout(location = 0) out vec4 out_color;

void main() {
    if (HAS(KEEPS_DEPTH) && gl_FragCoord.z < texelFetch(depth_buffer, ivec2(gl_FragCoord.xy), 0).r) discard;
    // Smaller levels of a palette would mix in its other colours.
    out_color = vec4(HAS(FIRST_TEXTURE) ? v_light * textureLod(source_map, v_uv, 0.0).rgb : v_light, 0.0);
}
