//! Curves and blends for shaping things.

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(crate) fn mix(from: [f32; 3], to: [f32; 3], t: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * t)
}

/// The larger value, with the corner rounded where they are within `width` of each other. Its
/// curvature is continuous, so reflections flow over the blend (Quilez, "Smooth minimum").
pub(crate) fn smooth_max(a: f32, b: f32, width: f32) -> f32 {
    let nearness = (1.0 - (a - b).abs() / width).max(0.0);
    a.max(b) + nearness.powi(3) * width / 6.0
}

pub(crate) fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    -smooth_max(-a, -b, width)
}

/// A field that is negative where all of `fields` are, with corners rounded by `width`.
pub(crate) fn within<const N: usize>(fields: [f32; N], width: f32) -> f32 {
    fields.into_iter().fold(f32::MIN, |a, b| smooth_max(a, b, width))
}

pub(crate) fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// A uniform cubic B-spline. It passes near its values, not through them, and has no kinks.
pub(crate) struct Curve {
    /// Where the first value stands.
    pub(crate) start: f32,
    /// The distance between values.
    pub(crate) step: f32,
    pub(crate) values: &'static [f32],
}

impl Curve {
    /// The curve's height. It levels off beyond both ends.
    pub(crate) fn at(&self, place: f32) -> f32 {
        let last = self.values.len() - 1;
        let along = ((place - self.start) / self.step + 1.0).clamp(0.0, last as f32 + 2.0);
        let (index, t) = (along as usize, along - (along as usize) as f32);
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|offset| self.values[(index + offset).saturating_sub(2).min(last)]);
        let cubic = 3.0 * (b - c) + d - a;
        (((cubic * t + 3.0 * (a - 2.0 * b + c)) * t + 3.0 * (c - a)) * t + a + 4.0 * b + c) / 6.0
    }
}
