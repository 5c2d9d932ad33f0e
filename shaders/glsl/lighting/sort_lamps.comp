// Each thread finds the lamps that reach one cell of the view.

#include "common/frame.glsl"
#include "common/math.glsl"
#include "lighting/lamp_grid.glsl"

layout(local_size_x = LAMP_COLUMNS) in;

writeonly buffer LampCells { uint lamp_cells[]; };

// The cell is a box along the view's axes.
bool reaches(Lamp lamp, vec3 center, mat3 view_axes, vec3 half_size) {
    vec3 offset = center - lamp.position;
    if (length(max(abs(offset * view_axes) - half_size, 0.0)) > lamp.range) return false;
    if (lamp.cone_scale == 0.0) return true;
    // The distance from the side of the cone, against the ball round the cell.
    float cosine = -lamp.cone_offset / lamp.cone_scale, along = dot(offset, lamp.direction);
    float across = length(offset - lamp.direction * along);
    return max(cosine * across - sqrt(saturate(1.0 - square(cosine))) * along, -along) <= length(half_size);
}

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    mat3 view_axes = mat3(normalize(frame.to_right_edge), normalize(frame.to_bottom_edge), frame.forward);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (uint corner = 0; corner < 4; corner++) {
        vec3 place = vec3(cell + uvec3(corner & 1, corner & 1, corner >> 1)) / LAMP_CELLS;
        vec3 in_view = offset_at(place.xy, depth_at_slice(place.z)) * view_axes;
        low = min(low, in_view);
        high = max(high, in_view);
    }
    vec3 center = frame.eye + view_axes * (low + high) / 2.0;

    uint first = first_lamp_word(cell), used_words = 0;
    for (uint word = 0; 32 * word < lamp_grid.count; word++) {
        uint bits = 0;
        for (uint bit = 0; bit < min(32, lamp_grid.count - 32 * word); bit++) {
            bits |= uint(reaches(lamps[32 * word + bit], center, view_axes, (high - low) / 2.0)) << bit;
        }
        lamp_cells[first + 1 + word] = bits;
        used_words |= uint(bits != 0) << word;
    }
    lamp_cells[first] = used_words;
}
