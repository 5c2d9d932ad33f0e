//! A lake in wooded hills, with a beach, a jetty and a river that a track fords. Its water
//! stands at y = 0.

mod land;
mod props;

use std::sync::LazyLock;

pub(crate) use self::props::lilies;
use super::finishes::plain;
use super::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use super::{Scenery, Surface};
use crate::Material;

/// It is made once; every copy shares its geometry.
pub(crate) fn cove() -> Scenery {
    static SCENERY: LazyLock<Scenery> = LazyLock::new(|| {
        let mut kit = Kit::new("cove");
        let solids = [land::add(&mut kit), props::add(&mut kit)].concat();
        let water = Material { water: Some(Box::default()), ..plain("water", [1.0; 3], 0.0) };
        let water = kit.material(water, []);
        kit.part("lake", None, [(water, surface())]);
        // The land is the first solid.
        Scenery { model: kit.finish(), solids, surfaces: [(0, Surface::Gravel)].into() }
    });
    SCENERY.clone()
}

/// Fine enough for waves to move, wherever the land is not well above it.
fn surface() -> Shape {
    let sheet = Shape::sheet(150, 80, |column, row| {
        Vertex::new(vec3(1.2 * column as f32 - 120.0, 0.0, 8.0 - 1.2 * row as f32), Vec3::y())
    });
    sheet.keeping(|vertex| land::height(vertex.position) < 0.45)
}
