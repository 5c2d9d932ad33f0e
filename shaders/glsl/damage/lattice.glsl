// Reading a body's slot in an atlas. A slot holds the lattice's Z slices side by side.
#ifndef DAMAGE_LATTICE_GLSL
#define DAMAGE_LATTICE_GLSL

// `place` counts nodes from the lattice's first corner. `slot` is the slot's first texel, then
// the texels across a slice, then the number of the last slice.
vec4 sample_lattice(sampler2DArray atlas, float layer, vec3 place, vec4 slot) {
    float slice = min(floor(place.z), slot.w - 1.0);
    vec2 texel = slot.xy + place.xy + vec2(slice * slot.z + 0.5, 0.5);
    vec2 size = vec2(textureSize(atlas, 0).xy);
    vec4 near = textureLod(atlas, vec3(texel / size, layer), 0.0);
    vec4 far = textureLod(atlas, vec3((texel + vec2(slot.z, 0.0)) / size, layer), 0.0);
    return mix(near, far, place.z - slice);
}

#endif
