//! The proving ground: all that stands on and round a rectangle of paving, which a scene lays.

mod layout;
mod markings;
mod props;
mod structures;
mod terrain;

use std::sync::{Arc, LazyLock};

use nalgebra::{Isometry3, Point3};

use super::finishes::{metal, plain};
use super::modelling::math::ramp;
use super::modelling::noise::{fractal, smooth};
use super::modelling::texture::paint;
use super::modelling::{Kit, Shape, Vec3};
use super::{Scenery, Surface};
use crate::{Node, Primitive, Solid, TextureSlot};

/// Half the paving's size along X and Z.
const HALF_SIZE: [f32; 2] = [40.0, 40.0];
const CRASH_LANE_X: f32 = -10.0;
const CRASH_WALL_Z: f32 = -18.0;

/// It is made once; every copy shares its geometry.
pub(crate) fn proving_ground() -> Scenery {
    static SCENERY: LazyLock<Scenery> = LazyLock::new(|| {
        let mut kit = Kit::new("proving_ground");
        let mut site = Site {
            materials: Materials::new(&mut kit),
            kit,
            solids: Vec::new(),
            surfaces: Default::default(),
        };
        terrain::add(&mut site);
        markings::add(&mut site);
        layout::add(&mut site);
        Scenery { model: site.kit.finish(), solids: site.solids, surfaces: site.surfaces }
    });
    SCENERY.clone()
}

/// The proving ground while it is being built.
struct Site {
    kit: Kit,
    materials: Materials,
    solids: Vec<Solid>,
    surfaces: std::collections::BTreeMap<usize, Surface>,
}

/// Indices into the model's materials. Vertex colours tint them.
#[derive(Clone, Copy)]
struct Materials {
    concrete: usize,
    painted: usize,
    /// Paint with streaks and grime.
    weathered: usize,
    matt: usize,
    steel: usize,
}

/// Something that can be placed many times.
struct Prop {
    name: &'static str,
    primitives: Vec<Primitive>,
    /// Points whose convex hull stops vehicles. With none, they pass through.
    hull: Vec<Point3<f32>>,
}

impl Site {
    /// A prop that is solid all over.
    fn prop(&mut self, name: &'static str, layers: Vec<(usize, Shape)>) -> Prop {
        let hull = Prop::hull_of(layers.iter().map(|(_, shape)| shape));
        Prop { name, primitives: self.kit.mesh(layers), hull }
    }

    /// `yaw` is in degrees.
    fn place(&mut self, prop: &Prop, position: [f32; 3], yaw: f32) {
        let pose = Isometry3::new(position.into(), Vec3::y() * yaw.to_radians());
        let node = Node::new(prop.name, None, prop.primitives.clone());
        self.kit.node(Node { translation: position.into(), rotation: pose.rotation, ..node });
        if !prop.hull.is_empty() {
            self.solids.push(Solid::Hull { points: prop.hull.iter().map(|p| pose * p).collect() });
        }
    }
}

impl Prop {
    /// The shapes' outermost points in 26 directions, which is close enough to crash into.
    fn hull_of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<Point3<f32>> {
        let points: Vec<_> =
            shapes.into_iter().flat_map(|it| &it.vertices).map(|it| it.position).collect();
        let directions =
            (0..27_u8).map(|n| Vec3::from([n % 3, n / 3 % 3, n / 9].map(|it| f32::from(it) - 1.0)));
        let mut hull: Vec<Point3<f32>> = Vec::new();
        for direction in directions.filter(|direction| direction.norm() > 0.0) {
            let outermost =
                points.iter().max_by(|a, b| a.dot(&direction).total_cmp(&b.dot(&direction)));
            hull.extend(outermost.map(|&it| Point3::from(it)).filter(|it| !hull.contains(it)));
        }
        hull
    }
}

impl Materials {
    fn new(kit: &mut Kit) -> Self {
        let grime = paint([256; 2], |place| {
            let streaks = smooth(place, [64, 2], 1) + smooth(place, [128, 4], 2);
            let dirt = ramp(-0.2, 1.2, 0.3 * streaks + fractal(place, 4, 5, 0.7, 3));
            [1.0 - 0.25 * dirt, 1.0 - 0.3 * dirt, 1.0 - 0.36 * dirt]
        });
        let grime = [(TextureSlot::BaseColor, Arc::new(grime))];
        Self {
            concrete: Surface::Concrete.add_to(kit),
            painted: kit.material(plain("painted", [1.0; 3], 0.42), []),
            weathered: kit.material(plain("weathered", [1.0; 3], 0.55), grime),
            matt: kit.material(plain("matt", [1.0; 3], 0.8), []),
            steel: kit.material(metal("galvanised", [0.55, 0.57, 0.6], 0.45), []),
        }
    }
}
