//! The car's sculpted form, as fields that are negative inside it. Each is roughly a distance.
//!
//! The outlines of panels and windows are written in the same fields, so they follow the form.

use crate::builtin::modelling::Vec3;
use crate::builtin::modelling::math::{Curve, length, ramp, smooth_max, smooth_min};

pub(super) const WHEEL_RADIUS: f32 = 0.35;
pub(super) const FRONT_AXLE: f32 = 1.38;
pub(super) const REAR_AXLE: f32 = -1.34;
pub(super) const ARCH_RADIUS: f32 = 0.39;

/// The height of the boot, the waist and the hood, along the car.
const DECK: Curve = Curve {
    start: -2.4,
    step: 0.4,
    values: &[1.03, 1.0, 1.01, 1.0, 0.98, 0.965, 0.955, 0.95, 0.95, 0.925, 0.88, 0.81, 0.69],
};

/// The height of the rear window, the roof and the windscreen, along the car.
const ROOF: Curve = Curve {
    start: -2.4,
    step: 0.3,
    values: &[
        0.8, 0.92, 1.05, 1.17, 1.27, 1.335, 1.365, 1.37, 1.355, 1.275, 1.11, 0.945, 0.77, 0.6,
    ],
};

/// Half the width, up the side: a sill, a hollow, and the swell under the shoulder.
const SECTION: Curve = Curve {
    start: 0.1,
    step: 0.08,
    values: &[0.85, 0.895, 0.885, 0.85, 0.865, 0.885, 0.9, 0.91, 0.915, 0.895, 0.87, 0.845, 0.82],
};

/// How far forward the middle of the nose is, from the splitter up.
const NOSE: Curve = Curve {
    start: 0.1,
    step: 0.08,
    values: &[2.23, 2.26, 2.21, 2.225, 2.25, 2.27, 2.26, 2.24, 2.2, 2.15],
};

/// How far back the middle of the tail is: diffuser, bumper, lamp panel and lip.
const TAIL: Curve = Curve {
    start: 0.18,
    step: 0.08,
    values: &[2.08, 2.14, 2.19, 2.24, 2.25, 2.26, 2.2, 2.17, 2.18, 2.18, 2.22, 2.25],
};

pub(super) fn body(p: Vec3) -> f32 {
    let plan = smooth_max(flank(p), nose(p).max(tail(p)), 0.36);
    let hull = smooth_max(smooth_max(plan, deck(p), 0.13), floor(p), 0.05);
    let cabin = smooth_max(roof(p), cabin_side(p), 0.14).max(0.8 - p.y).max(tail(p) + 0.15);
    smooth_min(hull, cabin, 0.05)
}

/// The height above the top of the lower body.
pub(super) fn deck(p: Vec3) -> f32 {
    let x = p.x.abs();
    let dome_edge = 0.44 - 0.1 * (p.z - 1.0);
    let dome =
        ramp(dome_edge + 0.07, dome_edge - 0.05, x) * ramp(0.3, 0.9, p.z) * ramp(2.3, 1.6, p.z);
    let haunch = ramp(0.45, 0.85, x) * ramp(1.2, 0.0, from_axle(p));
    p.y - (DECK.at(p.z) - 0.085 * x * x + 0.018 * dome + 0.035 * haunch)
}

/// The height above the top of the cabin. Its camber also curves the windscreen in plan.
pub(super) fn roof(p: Vec3) -> f32 {
    p.y - ROOF.at(p.z) + (0.13 + 0.07 * ramp(-0.2, 0.8, p.z)) * p.x * p.x
}

/// The distance out from the side of the cabin.
pub(super) fn cabin_side(p: Vec3) -> f32 {
    let (rise, along) = (p.y - 0.92, p.z - 0.05);
    p.x.abs() - (0.795 - 0.36 * rise - 0.3 * rise * rise - 0.045 * along * along)
}

/// The distance ahead of the nose.
pub(super) fn nose(p: Vec3) -> f32 {
    p.z - NOSE.at(p.y) + 0.2 * p.x.powi(2) + 0.2 * p.x.powi(4)
}

/// The distance behind the tail.
pub(super) fn tail(p: Vec3) -> f32 {
    -p.z - TAIL.at(p.y) + 0.12 * p.x.powi(2) + 0.12 * p.x.powi(4)
}

/// The distance outside the nearer wheel arch.
pub(super) fn arch(p: Vec3) -> f32 {
    length(from_axle(p), (p.y - WHEEL_RADIUS).max(0.0)) - ARCH_RADIUS
}

/// The height above the underside, negated.
pub(super) fn floor(p: Vec3) -> f32 {
    0.15 + 0.1 * ramp(-1.4, -2.3, p.z) - p.y
}

fn flank(p: Vec3) -> f32 {
    // The lines of the side climb towards the rear.
    let section = SECTION.at(p.y + 0.025 * p.z);
    let shoulder_line = 0.008 * ramp(0.05, 0.0, (p.y + 0.025 * p.z - 0.75).abs());
    let waist = 0.02 * ramp(0.3, 1.4, from_axle(p));
    let taper = 0.075 * (p.z.abs() - 1.3).max(0.0).powi(2);
    let panel = section + shoulder_line - waist - taper;
    let flare = ramp(0.2, 0.0, arch(p)).powi(2);
    p.x.abs() - (panel + (0.94 - panel) * flare)
}

fn from_axle(p: Vec3) -> f32 {
    (p.z - FRONT_AXLE).abs().min((p.z - REAR_AXLE).abs())
}
