//! Automatic rigging, of cars as artists export them.

use std::f32::consts::PI;
use std::path::PathBuf;
use std::sync::Arc;

use crumple_content::rig::{Error, Rig, Role};
use crumple_content::{Geometry, MeshData, Model, Node, Primitive, builtin};
use crumple_sim::{Controls, Design};
use nalgebra::{Point3, UnitQuaternion, Vector3};

use crate::support::{CRASH, Track, assert_between, car};

fn part_names(rig: &Rig) -> Vec<&str> {
    let mut names: Vec<&str> = rig.parts.iter().map(|part| part.name.as_str()).collect();
    names.sort_unstable();
    names
}

fn assert_is_the_built_in_car(rig: &Rig, scale: f32) {
    let car = car();
    assert_eq!(rig.wheels.len(), 4);
    for (found, known) in rig.wheels.iter().zip(&car.rig().wheels) {
        let offset = Vector3::from(found.center) - Vector3::from(known.center) * scale;
        assert!(offset.norm() < 0.01 && found.steers == known.steers, "{found:?}");
    }
}

/// The built-in car under a new root.
fn exported(rotation: UnitQuaternion<f32>, scale: Vector3<f32>) -> Model {
    let mut model = builtin::car();
    for node in &mut model.nodes {
        node.parent = Some(node.parent.map_or(0, |parent| parent + 1));
    }
    let translation = Vector3::new(3.0, -2.0, 1.0) * scale.y;
    model.nodes.insert(0, Node { translation, rotation, scale, ..Node::default() });
    model
}

fn add_mesh(model: &mut Model, mesh: MeshData, material: usize) {
    model.geometries.push(Arc::new(Geometry::build(mesh)));
    let primitive = Primitive { geometry: model.geometries.len() - 1, material };
    model.nodes.push(Node::new("", None, vec![primitive]));
}

#[test]
fn the_built_in_car_has_all_its_parts() {
    let car = car();
    let rig = car.rig();
    assert_eq!(
        rig.wheels.iter().map(|it| it.steers).collect::<Vec<_>>(),
        [true, true, false, false]
    );
    assert_eq!(
        part_names(rig),
        ["boot", "bumper_front", "bumper_rear", "door_left", "door_right", "hood"]
    );
    assert!(rig.panes.len() >= 4 && rig.panes[0].name == "windshield", "{:?}", rig.panes);
    assert!(rig.notes.is_empty() && rig.orientation.forward == [0.0, 0.0, 1.0]);
}

#[test]
fn axes_units_and_mirroring_do_not_matter() {
    let turn = |roll: f32, yaw: f32| {
        UnitQuaternion::from_euler_angles(roll.to_radians(), yaw.to_radians(), 0.0)
    };
    for (rotation, scale) in
        [(turn(90.0, 0.0), 100.0), (turn(0.0, 180.0), 1.0), (turn(0.0, 37.0), 1000.0)]
    {
        let rig = Rig::detect(&exported(rotation, Vector3::new(-scale, scale, scale))).unwrap();
        assert_is_the_built_in_car(&rig, 1.0);
        assert_eq!(rig.notes.iter().any(|note| note.contains("life-size")), scale != 1.0);
        assert_eq!(part_names(&rig), part_names(car().rig()));
    }
    let toy = Rig::detect(&exported(turn(0.0, 90.0), Vector3::repeat(0.02))).unwrap();
    assert_is_the_built_in_car(&toy, 4.4 / car().rig().bounds.size().z);
}

#[test]
fn a_car_with_no_names_and_one_mesh_for_each_material_is_rigged_by_its_shape() {
    let original = builtin::car();
    let mut merged = Model { materials: original.materials.clone(), ..Model::default() };
    merged.materials.iter_mut().for_each(|material| material.name.clear());
    for material in 0..original.materials.len() {
        let mut mesh = MeshData::default();
        for piece in
            original.assembly().pieces.iter().filter(|it| it.primitive.material == material)
        {
            let (geometry, first) =
                (&original.geometries[piece.primitive.geometry], mesh.positions.len());
            let place =
                |&it| piece.assembly_from_geometry.transform_point(&Point3::from(it)).into();
            mesh.positions.extend(geometry.positions.iter().map(place).collect::<Vec<[f32; 3]>>());
            mesh.indices
                .extend(geometry.triangles().as_flattened().iter().map(|it| it + first as u32));
        }
        add_mesh(&mut merged, mesh, material);
    }
    let positions = vec![[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
    add_mesh(&mut merged, MeshData { positions, indices: vec![0, 1, 2], ..MeshData::default() }, 0);

    let rig = Rig::detect(&merged).unwrap();
    assert_is_the_built_in_car(&rig, 1.0);
    assert!(rig.notes[0].contains("ground") && rig.bounds.size().z < 5.0);
    assert!(rig.panes.len() >= 4);
    assert!(
        ["door_left", "door_right"].iter().all(|it| part_names(&rig).contains(it)),
        "{:?}",
        part_names(&rig)
    );
}

#[test]
fn a_nameless_car_that_faces_backwards_on_a_vast_round_floor_is_still_found() {
    let mut model = exported(UnitQuaternion::from_euler_angles(0.0, PI, 0.0), Vector3::repeat(1.0));
    model.nodes.iter_mut().for_each(|node| node.name.clear());
    model.materials.iter_mut().for_each(|material| material.name.clear());
    let rim = (0..32).map(|it| (it as f32 * PI / 16.0).sin_cos());
    let positions = rim.map(|(sin, cos)| [500.0 * sin, -1.95, 500.0 * cos]).collect();
    let indices = (1..31).flat_map(|it| [0, it, it + 1]).collect();
    add_mesh(&mut model, MeshData { positions, indices, ..MeshData::default() }, 0);
    let rig = Rig::detect(&model).unwrap();
    assert_is_the_built_in_car(&rig, 1.0);
    assert!(rig.orientation.forward == [0.0, 0.0, -1.0] && rig.bounds.size().z < 5.0);
}

#[test]
fn a_model_with_no_wheels_is_a_prop_that_dents() {
    let mut model = builtin::car();
    model.nodes.iter_mut().filter(|it| it.name.starts_with("wheel")).for_each(|it| it.scale *= 0.0);
    let rig = Rig::detect(&model).unwrap();
    assert!(rig.notes[0].contains("no wheels"));
    let mut track = Track::with(Arc::new(Design::new(rig)), |_| {});
    assert!(track.body().kind() == "prop" && track.hit_nose(8.0).depth > 0.1);
    assert!(track.world.drive(track.id, Controls::default()).is_err());
    assert_eq!(Rig::detect(&Model::default()).unwrap_err(), Error::Empty);
}

fn shared(path: &str) -> Rig {
    let folder = PathBuf::from(std::env::var_os("CRUMPLE_SHARED").unwrap());
    Rig::open(&folder.join("models").join(path), None).unwrap()
}

fn assert_drives_and_dents(name: &str, least_panes: usize, parts: &[&str]) {
    let rig = shared(&format!("vehicles/{name}.glb"));
    assert_eq!((rig.wheels.len(), rig.orientation.forward), (4, [0.0, 0.0, 1.0]));
    assert!(rig.panes.len() >= least_panes, "{:?}", rig.panes);
    assert_eq!(part_names(&rig), parts);
    for (index, wheel) in rig.wheels.iter().enumerate() {
        let group = rig.groups.iter().find(|group| group.role == Role::Wheel(index)).unwrap();
        let pieces = group.assembly.pieces.iter().flat_map(|piece| {
            let points = rig.model.geometries[piece.primitive.geometry].positions.iter();
            points.map(|&point| piece.assembly_from_geometry.transform_point(&point.into()))
        });
        assert_between(
            pieces.map(|it| it.coords.yz().norm()).fold(0.0, f32::max) / wheel.radius,
            0.98,
            1.06,
        );
    }
    let design = Arc::new(Design::new(rig));
    let mut track = Track::with(design.clone(), |_| {});
    track.drive([1.0, 0.0, 0.0], 2.0);
    assert!(track.position().z > 8.0 && track.body().wheels().iter().all(|it| it.roll_rate > 10.0));
    track.drive([0.5, 1.0, 0.0], 3.0);
    assert!(
        (track.body().world_from_body() * Vector3::y()).y > 0.95
            && track.body().damage().is_whole()
    );

    assert_between(Track::with(design.clone(), |_| {}).crash_into_wall(CRASH), 0.4, 0.7);
    let mut track = Track::with(design, |_| {});
    track.hit_nose(CRASH);
    assert_between(track.body().damage().max_dent(), 0.4, 0.7);
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_concept_car() {
    assert_drives_and_dents("car_concept", 4, &["door_left", "door_right", "hood"]);
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_concept_car_with_merged_meshes() {
    assert_drives_and_dents(
        "car_concept_meshopt",
        4,
        &["boot", "bumper_rear", "door_left", "door_right", "hood"],
    );
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_cartoon_sedan() {
    let doors = ["door_left_1", "door_left_2", "door_right_1", "door_right_2"];
    let parts = [&["boot", "bumper_front", "bumper_rear"][..], &doors, &["hood"]].concat();
    assert_drives_and_dents("cartoon_sedan", 6, &parts);
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_low_poly_pickup() {
    assert_drives_and_dents("kenney_pickup", 0, &["hood"]);
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_milk_truck() {
    assert_drives_and_dents("milk_truck", 3, &["bumper_front", "bumper_rear"]);
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn round_and_flat_things_are_not_taken_for_cars() {
    for path in [
        "props/wine_barrel.glb",
        "props/wooden_table.glb",
        "characters/Fox.glb",
        "conformance/TriangleWithoutIndices.gltf",
    ] {
        let mut track = Track::with(Arc::new(Design::new(shared(path))), |_| {});
        assert_eq!(track.body().kind(), "prop", "{path}");
        track.launch([1.0, 3.0, 0.0]);
        track.run(3.0);
        assert!(track.position().norm() < 10.0, "{path}");
    }
}
