// Where a short move meets the scenery.
#ifndef PARTICLES_OBSTACLES_GLSL
#define PARTICLES_OBSTACLES_GLSL

#include <ObstacleNode>
#include <ObstacleTriangle>
#include "particles/burst.glsl"

readonly buffer Nodes { ObstacleNode nodes[]; };
readonly buffer Triangles { ObstacleTriangle triangles[]; };

struct Contact {
    // The share of the move that is free. It is over 1 if all is.
    float share;
    // Against the move.
    vec3 normal;
};

// Whether a point in a triangle's plane is on the inner side of one edge, or within a millimetre.
bool is_within_edge(vec3 from, vec3 to, vec3 normal, vec3 point) {
    return dot(cross(normal, to - from), point - from) >= -0.001 * distance(from, to);
}

// Either side of a triangle stops a particle.
void meet_triangle(inout Contact contact, ObstacleTriangle triangle, vec3 from, vec3 to) {
    vec3 a = triangle.a.xyz, b = triangle.b.xyz, c = triangle.c.xyz;
    vec3 normal = normalize(cross(b - a, c - a));
    float before = dot(from - a, normal), after = dot(to - a, normal);
    if ((before < 0.0) == (after < 0.0)) return;
    float share = before / (before - after);
    vec3 point = mix(from, to, share);
    if (share < contact.share && is_within_edge(a, b, normal, point)
        && is_within_edge(b, c, normal, point) && is_within_edge(c, a, normal, point)) {
        contact = Contact(share, before < 0.0 ? -normal : normal);
    }
}

Contact first_contact(vec3 from, vec3 to) {
    Contact contact = Contact(2.0, vec3(0.0, 1.0, 0.0));
    if (to.y < params.lowest && to.y < from.y) contact.share = saturate((from.y - params.lowest) / (from.y - to.y));
    vec3 low = min(from, to), high = max(from, to);
    for (uint index = 0; index < params.node_count;) {
        ObstacleNode node = nodes[index];
        bool overlaps = all(lessThanEqual(low, node.high)) && all(lessThanEqual(node.low, high));
        if (overlaps && node.triangle != NO_TRIANGLE) meet_triangle(contact, triangles[node.triangle], from, to);
        index = overlaps ? index + 1 : node.next;
    }
    return contact;
}

#endif
