//! The built-in car: a two-door fastback, 4.5 m long.

mod fascia;
mod fittings;
mod form;
mod interior;
mod palette;
mod panels;
mod wheels;

use std::sync::LazyLock;

use super::modelling::{Kit, Shape};
use crate::Model;
use palette::Palette;

/// Shapes, each with the index of its material.
type Layers = Vec<(usize, Shape)>;

/// A life-size car that faces +Z, with its origin on the ground under its middle.
///
/// Doors, lids, bumpers, panes and wheels are named nodes, and the body's material is `paint`.
/// It is made once; every copy shares its geometry.
pub fn car() -> Model {
    static CAR: LazyLock<Model> = LazyLock::new(|| {
        let mut kit = Kit::new("car");
        let palette = Palette::new(&mut kit);
        panels::add(&mut kit, &palette);
        wheels::add(&mut kit, &palette);
        interior::add(&mut kit, &palette);
        kit.finish()
    });
    CAR.clone()
}
