// The texture slots of a material, in the order of `TextureSlot`.
#ifndef MATERIAL_SLOTS_GLSL
#define MATERIAL_SLOTS_GLSL

#include "common/features.glsl"

const uint BASE_COLOR_SLOT = 0;
const uint METALLIC_ROUGHNESS_SLOT = 1;
const uint NORMAL_SLOT = 2;
const uint OCCLUSION_SLOT = 3;
const uint EMISSIVE_SLOT = 4;
const uint CLEARCOAT_SLOT = 5;
const uint CLEARCOAT_ROUGHNESS_SLOT = 6;
const uint CLEARCOAT_NORMAL_SLOT = 7;
const uint TRANSMISSION_SLOT = 8;
const uint FILM_SLOT = 9;
const uint FILM_THICKNESS_SLOT = 10;
const uint THICKNESS_SLOT = 11;

#define HAS_MAP(slot) HAS(FIRST_TEXTURE << (slot))
#define HAS_ANY_MAP HAS((FIRST_TEXTURE << TEXTURE_SLOTS) - FIRST_TEXTURE)
#define HAS_NORMAL_MAP (HAS_MAP(NORMAL_SLOT) || HAS_MAP(CLEARCOAT_NORMAL_SLOT))

#endif
