// Cube maps, as a compute shader fills them.
#ifndef SKY_CUBE_GLSL
#define SKY_CUBE_GLSL

// In Vulkan's order of faces: +X, -X, +Y, -Y, +Z, -Z.
vec3 cube_direction(uint face, vec2 uv) {
    vec2 p = uv * 2.0 - 1.0;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    if (face < 2) return vec3(side, -p.y, -side * p.x);
    if (face < 4) return vec3(p.x, side, side * p.y);
    return vec3(side * p.x, -p.y, side);
}

#endif
