// Wheels that have been through red clay.
// Try it with: Crushform.Look.WheelDirt looks/examples/wheel_dirt.glsl

void look(inout vec3 BaseColor, inout float Roughness, inout float Metallic, float Dust, float Mud, vec3 Position) {
    float clods = noise_at(Position, vec3(18.0)).w;
    float share = saturate(0.6 * Dust + Mud * (1.6 + 1.5 * clods));
    BaseColor = mix(BaseColor, vec3(0.42, 0.1, 0.03) * (1.0 + 0.3 * clods), share);
    Roughness = mix(Roughness, 0.95, share);
    Metallic *= 1.0 - share;
}
