//! A chunky weapon. Its grip is at the origin, and it points along +Z.

use super::forms::{egg, limb};
use super::palette::{self, Swatch};
use crate::builtin::modelling::solids::{block, cushion, rod, torus};
use crate::builtin::modelling::{Kit, Shape, Vertex, vec3};
use crate::{Master, Model};

pub(crate) fn blaster() -> Model {
    let mut kit = Kit::new("blaster");
    let material = palette::material(&mut kit, "weapon", Master::Weapon, false);
    kit.part("blaster", None, [(material, shape())]);
    kit.finish()
}

pub(super) fn shape() -> Shape {
    let ring =
        |z: f32, radius, width| torus(radius, width, 16).turned(90.0, 0.0, 0.0).at(0.0, 0.105, z);
    let along = |z: f32| vec3(0.0, 0.105, z);
    let parts = [
        (Swatch::Leather, cushion([0.045, 0.15, 0.06], 0.018).turned(14.0, 0.0, 0.0)),
        (Swatch::Team, cushion([0.085, 0.115, 0.3], 0.028).at(0.0, 0.105, 0.05)),
        (Swatch::White, block([0.092, 0.035, 0.2], 0.01).at(0.0, 0.135, 0.04)),
        (Swatch::Steel, limb(along(0.18), along(0.42), &[0.04, 0.03, 0.03, 0.046])),
        (Swatch::Black, rod(along(0.42), along(0.456), 0.026)),
        (Swatch::Brass, ring(0.215, 0.046, 0.026) + ring(0.42, 0.047, 0.02)),
        (Swatch::Glow, [0.27, 0.305, 0.34].map(|z| ring(z, 0.034, 0.016)).into_iter().sum()),
        (Swatch::Steel, limb(vec3(0.0, 0.2, -0.02), vec3(0.0, 0.2, 0.12), &[0.024, 0.018, 0.028])),
        (Swatch::Black, block([0.02, 0.04, 0.06], 0.005).at(0.0, 0.17, 0.05)),
        (Swatch::Brass, rod(vec3(-0.052, 0.05, 0.14), vec3(0.052, 0.05, 0.14), 0.05)),
        (Swatch::Glow, egg([0.01, 0.024, 0.024]).at(0.052, 0.05, 0.14).paired()),
        (Swatch::Steel, cushion([0.06, 0.085, 0.09], 0.024).at(0.0, 0.1, -0.12)),
    ];
    let shape: Shape = parts.into_iter().map(|(swatch, shape)| swatch.paint(shape)).sum();
    // The weapon master has no skin mask, and would take it for a tint.
    shape.map(|vertex| Vertex { color: [1.0; 4], ..vertex })
}
