//! A meadow with a path, trees, rocks and supplies, in the base master.

use std::f32::consts::TAU;

use super::forms::{egg, limb};
use crate::builtin::finishes::plain;
use crate::builtin::modelling::math::{mix, ramp};
use crate::builtin::modelling::noise::{fractal, random};
use crate::builtin::modelling::solids::{block, lathe, torus};
use crate::builtin::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use crate::{Master, Model, Node, Primitive, Stylized};

const WOOD: [f32; 3] = [0.5, 0.24, 0.08];
const DARK_WOOD: [f32; 3] = [0.22, 0.1, 0.04];
const IRON: [f32; 3] = [0.2, 0.24, 0.32];

pub(crate) fn camp() -> Model {
    let mut kit = Kit::new("camp");
    let [matt, glossy] = [("land", 1.0), ("props", 0.55)].map(|(name, roughness)| {
        let mut material = plain(name, [1.0; 3], roughness);
        let parameters = Stylized { roughness, ..Stylized::default() };
        material.set_master(Master::Base, parameters.into());
        kit.material(material, [])
    });
    kit.part("meadow", None, [(matt, meadow())]);
    let supplies = [
        supply_crate().turned(0.0, 18.0, 0.0).at(-2.5, 0.0, -1.5),
        supply_crate().turned(0.0, -8.0, 0.0).at(-3.35, 0.0, -1.1),
        supply_crate().turned(0.0, 35.0, 0.0).at(-2.9, 0.8, -1.35),
        supply_crate().turned(0.0, -20.0, 0.0).at(2.35, 0.0, 0.1),
        barrel().at(3.3, 0.0, -0.7),
        barrel().at(3.1, 0.0, -1.6),
    ];
    kit.part("supplies", None, supplies.map(|shape| (glossy, shape)));
    let leaves = [[0.1, 0.4, 0.05], [0.04, 0.28, 0.09], [0.75, 0.32, 0.03]];
    for (seed, color) in (1..).zip(leaves) {
        let tree = kit.mesh([(matt, tree(color))]);
        scatter(&mut kit, &tree, seed, 60 / seed, [9.0, 75.0], 4.5);
    }
    for (seed, shape, count, reach) in [(4, rock(), 50, [4.5, 45.0]), (5, tuft(), 420, [1.0, 18.0])]
    {
        let primitives = kit.mesh([(matt, shape)]);
        scatter(&mut kit, &primitives, seed, count, reach, if seed == 4 { 3.2 } else { 1.9 });
    }
    kit.finish()
}

/// How far a place is from the middle of the path, which leads away along -Z.
fn from_path(x: f32, z: f32) -> f32 {
    (x - 1.6 * (0.11 * z).sin()).abs()
}

fn noise(x: f32, z: f32, metres: f32) -> f32 {
    fractal([x, z].map(|it| (it / (64.0 * metres)).rem_euclid(1.0)), 64, 2, 0.5, 7)
}

/// Flat near the camp and along the path, with hills beyond.
fn height(x: f32, z: f32) -> f32 {
    let distance = x.hypot(z);
    ramp(14.0, 90.0, distance)
        * ramp(3.0, 30.0, from_path(x, z) + (distance - 70.0).max(0.0))
        * (8.0 + 9.0 * noise(x, z, 40.0))
}

fn meadow() -> Shape {
    const CELLS: u32 = 150;
    // Cells grow away from the middle.
    let spread = |cell: u32| {
        let t = 2.0 * cell as f32 / CELLS as f32 - 1.0;
        12.0 * t + 200.0 * t.powi(5)
    };
    let land = Shape::sheet(CELLS, CELLS, |column, row| {
        let (x, z) = (spread(column), -spread(row));
        let grass = mix([0.12, 0.36, 0.04], [0.3, 0.5, 0.06], ramp(-0.5, 0.6, noise(x, z, 3.0)));
        let earth = mix([0.52, 0.33, 0.14], [0.62, 0.43, 0.2], ramp(-0.4, 0.4, noise(x, z, 0.7)));
        let bare =
            ramp(1.95, 1.65, from_path(x, z) + 0.45 * noise(x, z, 0.9)) * ramp(75.0, 60.0, z.abs());
        Vertex::new(vec3(x, height(x, z), z), Vec3::y()).tinted(mix(grass, earth, bare))
    });
    land.smoothed()
}

/// Sets copies down between two distances from the camp, no nearer the path than `clearance`.
fn scatter(
    kit: &mut Kit,
    primitives: &[Primitive],
    seed: u32,
    count: u32,
    [near, far]: [f32; 2],
    clearance: f32,
) {
    for copy in 0..count {
        // A sunflower's spiral, loosened a little, keeps copies apart.
        let [nudge, size] = [0, 1].map(|draw| random(copy, draw, seed));
        let angle = 0.382 * copy as f32 + 0.31 * seed as f32 + 0.04 * nudge;
        let distance = (copy as f32 + nudge) / count as f32;
        let (sin, cos) = (TAU * angle).sin_cos();
        let [x, z] = [sin, cos].map(|it| it * (near + (far - near) * distance));
        if from_path(x, z) > clearance {
            kit.node(Node {
                translation: vec3(x, height(x, z), z),
                rotation: nalgebra::UnitQuaternion::from_euler_angles(0.0, 40.0 * size, 0.0),
                scale: Vec3::repeat(0.7 + 0.6 * size),
                ..Node::new("", None, primitives.to_vec())
            });
        }
    }
}

fn tree(leaves: [f32; 3]) -> Shape {
    let trunk =
        limb(vec3(0.0, -0.3, 0.0), vec3(0.15, 2.4, 0.0), &[0.36, 0.2, 0.17]).tinted(DARK_WOOD);
    let clumps = egg([1.0, 0.8, 1.0]).at(0.85, 2.75, 0.0).around(4)
        + egg([1.2, 1.05, 1.2]).at(0.1, 3.6, 0.0);
    let lighter = leaves.map(|it| 1.5 * it + 0.03);
    trunk
        + clumps.map(|it| {
            it.tinted(mix(leaves, lighter.map(|it| it.min(1.0)), ramp(2.4, 4.6, it.position.y)))
        })
}

fn rock() -> Shape {
    let large = block([1.0, 0.8, 0.85], 0.24).turned(14.0, 0.0, 10.0).at(0.0, 0.15, 0.0);
    (large + block([0.5, 0.45, 0.5], 0.13).turned(-12.0, 30.0, 20.0).at(0.6, 0.06, 0.3))
        .tinted([0.33, 0.35, 0.42])
}

fn tuft() -> Shape {
    let blade = |lean: f32, length: f32| {
        lathe(&[[0.022, 0.0], [0.018, 0.5 * length], [0.0, length]], 4).turned(lean, 0.0, 0.0)
    };
    (blade(28.0, 0.17).around(4) + blade(6.0, 0.25)).tinted([0.24, 0.52, 0.06])
}

fn supply_crate() -> Shape {
    let plank = |y: f32| block([0.72, 0.235, 0.72], 0.015).at(0.0, y, 0.0);
    let post = block([0.11, 0.8, 0.11], 0.02).at(0.345, 0.4, 0.345);
    let rails = [0.05, 0.75].map(|y| block([0.62, 0.1, 0.09], 0.018).at(0.0, y, 0.35));
    let brace = block([0.82, 0.09, 0.04], 0.012).turned(0.0, 0.0, 45.0).at(0.0, 0.4, 0.365);
    let frame =
        (post + brace + rails.into_iter().sum()).around(4).tinted(mix(WOOD, DARK_WOOD, 0.6));
    [0.16, 0.4, 0.64].map(plank).into_iter().sum::<Shape>().tinted(WOOD) + frame
}

fn barrel() -> Shape {
    let outline = [
        [0.0, 0.0],
        [0.3, 0.0],
        [0.36, 0.22],
        [0.38, 0.47],
        [0.36, 0.72],
        [0.3, 0.94],
        [0.26, 0.94],
        [0.26, 0.9],
        [0.0, 0.9],
    ];
    let hoops = [(0.345, 0.16), (0.378, 0.47), (0.345, 0.78)]
        .map(|(radius, y)| torus(radius, 0.05, 24).at(0.0, y, 0.0));
    lathe(&outline, 24).tinted(WOOD) + hoops.into_iter().sum::<Shape>().tinted(IRON)
}
