// Random numbers that are the same on every device.
#ifndef NOISE_RANDOM_GLSL
#define NOISE_RANDOM_GLSL

// Three numbers from 0 to 1 for three whole numbers that are not negative, by Jarzynski and Olano's pcg3d.
vec3 random(vec3 cell) {
    uvec3 v = uvec3(cell) * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return vec3(v >> 8u) / 16777216.0;
}

#endif
