// Paint that shifts its hue with the angle of view, under a band of light that sweeps along it.
// Try it with: material paint Surface looks/examples/surface.glsl

void look(out vec3 BaseColor, inout vec3 Emissive, vec3 Normal, vec3 ToEye, vec3 Position, float Time) {
    float facing = saturate(dot(Normal, ToEye));
    BaseColor = 0.3 + 0.28 * cos(2.0 * PI * (0.8 * facing + vec3(0.0, 0.33, 0.67)));
    Emissive += BaseColor * ramp(0.98, 1.0, sin(Position.z - 2.0 * Time));
}
