// Moves one vertex of one copy of a geometry by its morph targets, and then by its joints.

#include <BoundVertex>
#include <MorphDelta>
#include <Piece>
#include <PoseJob>
#include "common/math.glsl"

layout(local_size_x = 64) in;

readonly buffer Vertices { BoundVertex vertices[]; };
readonly buffer Deltas { MorphDelta deltas[]; };
readonly buffer Jobs { PoseJob jobs[]; };
readonly buffer Joints { mat3x4 joints[]; };
readonly buffer Weights { float weights[]; };
writeonly buffer Positions { float positions[]; };
// Laid out as `VertexAttributes` is.
writeonly buffer Attributes { uint attributes[]; };
writeonly buffer Pieces { Piece pieces[]; };

vec2 octahedral(vec3 normal) {
    vec2 flattened = normal.xy / max(dot(abs(normal), vec3(1.0)), 1e-36);
    vec2 signs = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(flattened, vec2(0.0)));
    return normal.z < 0.0 ? (1.0 - abs(flattened.yx)) * signs : flattened;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= vertices.length()) return;
    PoseJob job = jobs[gl_GlobalInvocationID.y];
    if (index == 0) {
        pieces[job.piece].center = job.center;
        pieces[job.piece].half_size = job.half_size;
    }

    BoundVertex vertex = vertices[index];
    for (uint i = vertex.first_delta; i < vertex.end_delta; i++) {
        float weight = weights[job.first_weight + deltas[i].target];
        vertex.position += deltas[i].position * weight;
        vertex.normal += deltas[i].normal * weight;
    }
    mat3x4 blend = mat3x4(0.0);
    for (int i = 0; i < 4; i++) blend += joints[job.first_joint + uint(vertex.joints[i])] * vertex.weights[i];

    mat3 basis = linear_part(blend);
    vec3 position = vec4(vertex.position, 1.0) * blend;
    vec3 normal = safe_normalize(cofactor(basis) * vertex.normal) * sign(determinant(basis));
    vec3 tangent = basis * vertex.tangent.xyz;
    tangent = safe_normalize(tangent - normal * dot(tangent, normal));

    uint place = job.first_vertex + index;
    for (int axis = 0; axis < 3; axis++) positions[3 * place + axis] = position[axis];
    uint words[] = uint[](packSnorm2x16(octahedral(normal)), packSnorm4x8(vec4(tangent, vertex.tangent.w)),
        floatBitsToUint(vertex.uv0.x), floatBitsToUint(vertex.uv0.y), vertex.uv1, vertex.color);
    for (int i = 0; i < words.length(); i++) attributes[words.length() * place + i] = words[i];
}
