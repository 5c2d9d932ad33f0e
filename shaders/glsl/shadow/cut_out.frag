// Lets the sun through the holes of an alpha-masked material.

#include "material/inputs.glsl"

void main() {
    if (base_color().a < material.alpha_cutoff) discard;
}
