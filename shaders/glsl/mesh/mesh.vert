// Places a mesh in the world, and bends it with its body.

#include "common/frame.glsl"
#include "damage/deform.glsl"
#include "damage/tyre.glsl"
#include "material/slots.glsl"
#include "mesh/inputs.glsl"
#include "mesh/varyings.glsl"
#include "water/waves.glsl"

void main() {
    vec3 position = rest_position();
    mat3 basis = linear_part(in_world_from_geometry);
    float handedness = determinant(basis) < 0.0 ? -1.0 : 1.0;
    if (HAS(REFRACTION)) v_scale = length(basis[0]);

    if (HAS(DENTS | SCRATCHES | DIRT | CRACKS)) {
        BodyPoint point = locate_on_body(in_instance, position);
        vec4 dent = vec4(0.0);
        if (HAS(DENTS)) {
            dent = dent_at(point);
            basis = bend_at(point) * basis;
        }
        position += dent.xyz;
        v_body_position = vec4(point.position, dent.w);
        v_body_place = vec4(point.place, point.height);
        v_body_slot = point.slot;
        if (HAS(WHEEL_DIRT | DIRT_ORDER | CRACKS)) {
            Instance body = instances[in_instance];
            v_body_extras = uvec4(body.wheel_dirt, body.dirt_heights, body.first_pane, body.pane_count);
        }
    }

    if (HAS(TYRE)) press_tyre(instances[in_instance], position, basis);

    v_normal = safe_normalize(cofactor(basis) * vertex_normal()) * handedness;
    if (HAS(WAVES)) position += v_normal * waves(position * surface_axes(v_normal), in_waves_radius).z;
    v_position = position;
    if (HAS_NORMAL_MAP) {
        v_tangent = vec4(safe_normalize(basis * in_tangent.xyz), in_tangent.w * handedness);
    }
    if (HAS_ANY_MAP || HAS(SURFACE_FUNCTION)) v_uv.xy = in_uv0;
    if (HAS(SECOND_UV_SET)) v_uv.zw = in_uv1;
    if (HAS(VERTEX_COLORS)) v_color = vertex_color();
    if (HAS(FIGURE)) v_figure = instances[in_instance].figure.xyz;
    gl_Position = frame.clip_from_world * vec4(position, 1.0);
#ifdef GL_VERTEX_SHADER
    if (HAS(POINTS)) gl_PointSize = 1.0;
#endif
}
