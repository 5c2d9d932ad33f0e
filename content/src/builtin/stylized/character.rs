//! A skinned adventurer with a blaster, as an ally or an enemy.

use nalgebra::UnitQuaternion;

use super::forms::{egg, limb, stretched};
use super::palette::{self, Swatch};
use super::skeleton::{
    self, ANKLE, CHEST, ELBOW, HEAD, HIPS, KNEE, SHOULDER, THIGH, opposite, place,
};
use super::{blaster, clips};
use crate::builtin::modelling::math::ramp;
use crate::builtin::modelling::solids::{cushion, torus};
use crate::builtin::modelling::{Kit, Shape, Vec3, vec3};
use crate::geometry::Influence;
use crate::{Master, Model, Node};

const WRIST: Vec3 = vec3(0.325, 0.85, 0.0);
/// How far above and below a joint the skin bends with it.
const BEND: f32 = 0.07;

/// A shape being bound to the skeleton.
#[derive(Default)]
struct Body {
    shape: Shape,
    influences: Vec<Influence>,
}

impl Body {
    /// Adds a part that follows the first joint above their meeting place, and the second below.
    fn bending(&mut self, [upper, lower]: [usize; 2], height: f32, swatch: Swatch, shape: Shape) {
        self.influences.extend(shape.vertices.iter().map(|vertex| {
            let share = ramp(height - BEND, height + BEND, vertex.position.y);
            Influence::new(&mut [(upper as u32, share), (lower as u32, 1.0 - share)], 0)
        }));
        self.shape += swatch.paint(shape);
    }

    fn rigid(&mut self, joint: usize, swatch: Swatch, shape: Shape) {
        self.bending([joint; 2], 0.0, swatch, shape);
    }

    /// Adds a part of the left side, and its reflection.
    fn both(&mut self, joints: [usize; 2], swatch: Swatch, shape: Shape) {
        let height = place(joints[1]).y;
        self.bending(joints.map(opposite), height, swatch, shape.clone().mirrored());
        self.bending(joints, height, swatch, shape);
    }
}

pub(crate) fn character(is_enemy: bool) -> Model {
    let name = if is_enemy { "enemy" } else { "ally" };
    let mut kit = Kit::new(name);
    skeleton::add(&mut kit);
    let mut body = Body::default();
    add_torso(&mut body);
    add_limbs(&mut body);
    add_face(&mut body, is_enemy);
    add_hair(&mut body, is_enemy);
    let material = palette::material(&mut kit, name, Master::Character, is_enemy);
    kit.skin(material, body.shape, body.influences);

    let weapon = palette::material(&mut kit, "weapon", Master::Weapon, is_enemy);
    let (primitives, grip) = (kit.mesh([(weapon, blaster::shape())]), WRIST - place(ELBOW));
    kit.node(Node {
        translation: vec3(-grip.x, grip.y - 0.07, 0.0),
        rotation: UnitQuaternion::from_euler_angles(80_f32.to_radians(), 0.0, 0.0),
        ..Node::new("blaster", Some(opposite(ELBOW)), primitives)
    });
    Model { animations: clips::all(), ..kit.finish() }
}

fn add_torso(body: &mut Body) {
    let up = |y: f32| vec3(0.0, y, 0.0);
    let jacket =
        stretched(limb(up(0.97), up(1.27), &[0.155, 0.175, 0.215, 0.195]), [1.0, 1.0, 0.72]);
    body.bending([CHEST, HIPS], place(CHEST).y, Swatch::Team, jacket);
    body.rigid(HIPS, Swatch::Cloth, egg([0.185, 0.13, 0.13]).at(0.0, 0.86, 0.0));
    body.rigid(
        HIPS,
        Swatch::Leather,
        stretched(torus(0.165, 0.05, 24), [1.0, 1.4, 0.76]).at(0.0, 0.94, 0.0),
    );
    body.rigid(HIPS, Swatch::Brass, cushion([0.085, 0.075, 0.03], 0.014).at(0.0, 0.94, 0.14));
    body.rigid(HIPS, Swatch::Leather, cushion([0.06, 0.1, 0.09], 0.022).at(0.19, 0.89, 0.02));
    body.rigid(CHEST, Swatch::White, cushion([0.27, 0.17, 0.1], 0.048).at(0.0, 1.2, 0.12));
    body.rigid(CHEST, Swatch::Glow, egg([0.032, 0.032, 0.014]).at(0.0, 1.21, 0.168));
    body.rigid(
        CHEST,
        Swatch::Accent,
        torus(0.095, 0.085, 20).turned(12.0, 0.0, 0.0).at(0.0, 1.385, 0.005),
    );
    body.rigid(CHEST, Swatch::Leather, cushion([0.28, 0.3, 0.15], 0.06).at(0.0, 1.17, -0.19));
    body.rigid(
        CHEST,
        Swatch::Accent,
        limb(vec3(-0.14, 1.36, -0.21), vec3(0.14, 1.36, -0.21), &[0.055; 2]),
    );
}

fn add_limbs(body: &mut Body) {
    let (shoulder, elbow, knee) = (place(SHOULDER), place(ELBOW), place(KNEE));
    body.both(
        [SHOULDER, ELBOW],
        Swatch::Skin,
        limb(shoulder, WRIST, &[0.062, 0.066, 0.05, 0.058, 0.042]),
    );
    body.both(
        [SHOULDER; 2],
        Swatch::Team,
        limb(shoulder, shoulder.lerp(&elbow, 0.35), &[0.08, 0.076]),
    );
    let pad =
        egg([0.105, 0.062, 0.1]).turned(0.0, 0.0, -28.0).moved(shoulder + vec3(0.02, 0.04, 0.0));
    body.both([SHOULDER; 2], Swatch::Steel, pad);
    body.both([ELBOW; 2], Swatch::Leather, limb(elbow.lerp(&WRIST, 0.65), WRIST, &[0.068, 0.052]));
    let thumb = egg([0.025, 0.042, 0.025]).at(-0.025, 0.015, 0.05);
    let fist = cushion([0.09, 0.115, 0.105], 0.04) + thumb;
    body.both([ELBOW; 2], Swatch::Leather, fist.moved(WRIST - Vec3::y() * 0.07));

    let ankle = place(ANKLE);
    body.both(
        [THIGH, KNEE],
        Swatch::Cloth,
        limb(place(THIGH), ankle, &[0.098, 0.098, 0.074, 0.07, 0.055]),
    );
    body.both(
        [KNEE; 2],
        Swatch::Accent,
        egg([0.064, 0.075, 0.045]).moved(knee + vec3(0.0, -0.01, 0.055)),
    );
    body.both(
        [KNEE, ANKLE],
        Swatch::Leather,
        limb(ankle, ankle.lerp(&knee, 0.5), &[0.07, 0.076, 0.092]),
    );
    body.both(
        [ANKLE; 2],
        Swatch::Leather,
        cushion([0.145, 0.125, 0.28], 0.06).at(ankle.x, 0.08, 0.055),
    );
    body.both(
        [ANKLE; 2],
        Swatch::White,
        cushion([0.155, 0.045, 0.295], 0.02).at(ankle.x, 0.023, 0.055),
    );
}

fn add_face(body: &mut Body, is_enemy: bool) {
    let mut add = |swatch, shape: Shape| body.rigid(HEAD, swatch, shape.at(0.0, 1.57, 0.01));
    add(Swatch::Skin, egg([0.15, 0.168, 0.15]));
    add(Swatch::Skin, egg([0.02, 0.04, 0.028]).at(0.15, -0.015, -0.005).paired());
    add(Swatch::Skin, egg([0.022, 0.024, 0.024]).at(0.0, -0.032, 0.15));
    add(
        Swatch::White,
        egg([0.034, 0.039, 0.018]).turned(0.0, 20.0, 0.0).at(0.06, 0.008, 0.127).paired(),
    );
    add(
        Swatch::Black,
        egg([0.018, 0.024, 0.01]).turned(0.0, 14.0, 0.0).at(0.058, 0.006, 0.141).paired(),
    );
    let brow = egg([0.042, 0.011, 0.014]).turned(0.0, 22.0, if is_enemy { 22.0 } else { -6.0 });
    add(Swatch::Hair, brow.at(0.06, if is_enemy { 0.046 } else { 0.06 }, 0.13).paired());
    if is_enemy {
        add(Swatch::Black, egg([0.128, 0.075, 0.11]).at(0.0, -0.085, 0.065));
        add(
            Swatch::Glow,
            egg([0.02, 0.02, 0.012]).turned(0.0, 35.0, 0.0).at(0.068, -0.085, 0.157).paired(),
        );
    } else {
        let smile = egg([0.024, 0.006, 0.01]).turned(0.0, 14.0, 14.0).at(0.019, -0.078, 0.125);
        add(Swatch::Black, smile.paired());
    }
}

fn add_hair(body: &mut Body, is_enemy: bool) {
    let mut add = |swatch, shape: Shape| body.rigid(HEAD, swatch, shape.at(0.0, 1.57, 0.01));
    let lock = |root: Vec3, sweep: Vec3| limb(root, root + sweep, &[0.045, 0.05, 0.012]);
    if is_enemy {
        for angle in [-35.0, -8.0, 20.0, 48.0, 76.0] {
            add(
                Swatch::Hair,
                lock(vec3(0.0, 0.13, 0.0), vec3(0.0, 0.15, -0.03)).turned(-angle, 0.0, 0.0),
            );
        }
        return;
    }
    add(Swatch::Hair, egg([0.16, 0.145, 0.155]).at(0.0, 0.04, -0.028));
    for x in [-0.09_f32, -0.03, 0.03, 0.09] {
        add(
            Swatch::Hair,
            lock(vec3(x, 0.135 - 0.3 * x.abs(), 0.05), vec3(0.04 + 0.4 * x, 0.075, 0.085)),
        );
    }
    add(Swatch::Hair, lock(vec3(0.0, 0.08, -0.17), vec3(0.0, -0.14, -0.09)));
}
