// Glass with a blue safety film, which shows round each blow and along the cracks.
// Try it with: Crushform.Look.Glass looks/examples/glass.glsl

void look(inout vec3 BaseColor, inout float Opacity, float Cracks, float Missing, vec2 ImpactOffset, float ImpactRadius) {
    float film = max(Cracks, 0.6 * ramp(0.6 * ImpactRadius, 0.0, length(ImpactOffset)));
    BaseColor = mix(BaseColor, vec3(0.02, 0.25, 0.9), film);
    Opacity = mix(Opacity, 1.0, film) * (1.0 - Missing);
}
