//! Dents, dirt and scratches from the atlas.

use std::f32::consts::PI;

use crumple_content::{Aabb, Material};
use crumple_renderer::{Attachment, Body, NodeData, Tyre};
use nalgebra::{Matrix4, Point3, Vector3};

use crate::studio::*;

const RESOLUTION: [u32; 3] = [3, 4, 5];
pub const NODES: usize = 3 * 4 * 5;

pub fn body(id: u64) -> Body<'static> {
    let bounds = Aabb { min: Point3::new(-1.0, -1.0, -0.7), max: Point3::new(1.0, 1.0, 1.3) };
    Body {
        id,
        bounds,
        resolution: RESOLUTION,
        dents: None,
        dirt: None,
        dirt_ranks: None,
        scratches: None,
    }
}

/// The lattice that moves each point by `offset`.
fn field(offset: impl Fn(Point3<f32>) -> [f32; 3]) -> Vec<[f32; 3]> {
    let place = |i: usize| {
        Vector3::new((i % 3) as f32 / 2.0, (i / 15) as f32 / 3.0, (i / 3 % 5) as f32 / 4.0)
    };
    (0..NODES).map(|i| offset(body(0).bounds.min + place(i) * 2.0)).collect()
}

pub fn data<T>(version: u64, values: &[T]) -> Option<NodeData<'_, T>> {
    Some(NodeData { version, values })
}

pub fn on(body: usize) -> Option<Attachment> {
    Some(Attachment {
        body,
        body_from_local: Matrix4::identity(),
        bends: true,
        tyre: None,
        wheel_dirt: None,
    })
}

#[test]
fn a_dent_moves_vertices_in_the_body_s_own_space() {
    let mut studio = Studio::new();
    let instance = studio.quad(unlit([0.5; 3]), [0.0; 3], 1.0);
    instance.attachment = on(0);
    // The body's +X is the world's +Y.
    instance.world_from_local = Matrix4::new_rotation(Vector3::z() * PI / 2.0);
    let offsets = field(|p| [0.25 * p.x + 0.5 + p.z, 0.0, 0.0]);
    let shot = studio.shoot_with(&[Body { dents: data(1, &offsets), ..body(0) }]);
    assert_eq!([-0.8, -0.7, 1.7, 1.8].map(|y| shot.at(0.0, y)[0] > 0), [false, true, true, false]);
}

#[test]
fn a_bent_panel_is_lit_as_if_it_had_been_modelled_so() {
    let mut studio = Studio::new();
    studio.sun = sun([0.6, 0.0, 0.8], PI);
    studio.quad(Material { ior: 1.0, ..matt([0.6; 3]) }, [0.0; 3], 1.0).attachment = on(0);
    let turn = nalgebra::Rotation3::new(Vector3::y() * -0.5);
    let offsets = field(|p| (turn * p - p).into());
    let cosine = (turn * Vector3::z()).dot(&studio.sun.direction);
    let shot = studio.shoot_with(&[Body { dents: data(1, &offsets), ..body(0) }]);
    shot.assert_shows([0.2, 0.1], [0.6 * cosine; 3], 2);
}

#[test]
fn a_shadow_follows_a_dent_even_from_outside_the_view() {
    let mut studio = Studio::new();
    studio.sun = sun([1.0, 0.0, 1.0], PI * 2.0_f32.sqrt());
    studio.quad(Material { ior: 1.0, ..matt([0.5; 3]) }, [0.0; 3], 2.0);
    studio.quad(matt([0.5; 3]), [1.0, 4.0, 2.0], 0.5).attachment = on(0);
    studio.shoot_with(&[body(0)]).assert_shows([-1.0, 0.0], [0.5; 3], 1);
    let offsets = field(|_| [0.0, -8.0, 0.0]);
    let shot = studio.shoot_with(&[Body { dents: data(1, &offsets), ..body(0) }]);
    shot.assert_shows([-1.0, 0.0], [0.0; 3], 1);
}

#[test]
fn bodies_keep_their_own_dents_as_the_atlas_grows_and_slots_are_reused() {
    let mut studio = Studio::new();
    let assembly = studio.load(&model(sheet(1, |_, _| 0.0), unlit([0.5; 3])));
    let lift = |id: u64| 0.35 * id as f32 - 1.5;
    let fields: Vec<_> = (0..9).map(|id| field(|_| [0.0, lift(id) / 0.1, 0.0])).collect();
    for ids in [&[0][..], &[0, 1, 2], &[2, 3, 0], &[8, 7, 6, 5, 4, 3, 2, 1, 0], &[4]] {
        studio.instances.clear();
        for (index, &id) in ids.iter().enumerate() {
            studio.place(assembly, at([lift(id), 0.0, 0.0], 0.1)).attachment = on(index);
        }
        let dented = |&id: &u64| Body { dents: data(1, &fields[id as usize]), ..body(id) };
        let shot = studio.shoot_with(&ids.iter().map(dented).collect::<Vec<_>>());
        ids.iter().for_each(|&id| shot.assert_shows([lift(id); 2], [0.5; 3], 1));
    }
}

#[test]
fn each_coating_changes_the_picture_in_its_own_way_and_leaves_no_trace() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 1.0);
    let panel = studio.quad(matt([0.1, 0.2, 0.5]), [0.0; 3], 1.0);
    panel.attachment = on(0);
    // Leaning back, so that snow lies on it.
    panel.world_from_local *= Matrix4::new_rotation(Vector3::x() * -0.9);
    let clean = studio.shoot_with(&[body(0)]);
    let [dust, mud, snow, wet] = [0, 1, 2, 3].map(|channel| {
        let dirt = [std::array::from_fn(|i| u16::MAX * u16::from(i == channel)); NODES];
        studio.shoot_with(&[Body { dirt: data(channel as u64, &dirt), ..body(0) }]).at(0.0, -0.2)
    });
    let paint = clean.at(0.0, -0.2);
    assert!(dust[0] > paint[0] + 30 && dust[2] < paint[2], "{dust:?}");
    assert!(mud[0] > mud[2] && mud[0] < 120, "{mud:?}");
    assert!(snow.iter().all(|&channel| channel > 200), "{snow:?}");
    assert!(wet[2] < paint[2] - 10, "{wet:?}");
    let scratched =
        studio.shoot_with(&[Body { scratches: data(1, &[[255, 0]; NODES]), ..body(0) }]);
    assert!(scratched.at(0.0, -0.2)[0] > paint[0] + 30);
    assert!(studio.shoot_with(&[body(0)]) == clean);
}

#[test]
fn a_tyre_lies_flat_on_the_road_and_swells_above_it() {
    let mut studio = Studio::new();
    // A slice through the wheel, with the axle across the picture.
    let assembly = studio.load(&model(sheet(40, |_, _| 0.0), unlit([0.5; 3])));
    let tyre = Some(Tyre { radius: 1.0, to_road: Vector3::y() * -0.85 });
    studio.place(assembly, at([0.0; 3], 1.0)).attachment =
        on(0).map(|it| Attachment { tyre, ..it });
    let shot = studio.shoot_with(&[body(0)]);
    let is_rubber = |[x, y]: [f32; 2]| shot.at(x, y)[0] > 0;
    assert_eq!([[0.0, -0.8], [0.0, -0.92], [0.0, 0.95]].map(is_rubber), [true, false, true]);
    assert_eq!([[1.05, -0.78], [-1.05, -0.78], [1.05, 0.9]].map(is_rubber), [true, true, false]);
}
