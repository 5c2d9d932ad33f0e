// Random numbers that depend only on their arguments.
#ifndef NOISE_HASH_GLSL
#define NOISE_HASH_GLSL

// Three numbers from 0 to 1, by Jarzynski and Olano's PCG3D.
vec3 hash3(uvec3 key) {
    key = key * 1664525u + 1013904223u;
    for (int pass = 0; pass < 2; pass++) {
        key.x += key.y * key.z;
        key.y += key.z * key.x;
        key.z += key.x * key.y;
        key ^= key >> 16u;
    }
    return vec3(key >> 8u) / 16777216.0;
}

#endif
