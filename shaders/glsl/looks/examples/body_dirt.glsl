// Dirt as a comic would draw it: flat colours in dots that swell as it thickens.
// Try it with: Crushform.Look.BodyDirt looks/examples/body_dirt.glsl

const float DOTS = 22.0; // @cvar look.Comic.Dots [1, 200] Dots in a metre.

float dots(vec3 position, float amount) {
    float from_dot = cell_noise(position * DOTS).w;
    return smoothstep(0.0, fwidth(from_dot), 1.1 * amount - from_dot - 0.05);
}

void look(inout vec3 BaseColor, inout float Roughness, inout float Metallic,
          float Dust, float Mud, float Snow, float Wet, vec3 Position) {
    vec3 shares = vec3(dots(Position, Dust), dots(Position.yzx, Mud), dots(Position.zxy, Snow));
    BaseColor = mix(BaseColor, vec3(0.8, 0.6, 0.25), shares.x);
    BaseColor = mix(BaseColor, vec3(0.12, 0.05, 0.02), shares.y);
    BaseColor = mix(BaseColor, vec3(0.9), shares.z) * (1.0 - 0.4 * Wet);
    Roughness = mix(Roughness, 1.0, max_component(shares));
    Metallic *= 1.0 - max_component(shares);
}
