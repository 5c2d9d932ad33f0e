//! Which bodies draw their damage.

use crumple_content::Camera;
use crumple_sim::{BodyId, Culling, CullingSettings, Sighting};
use nalgebra::Point3;

/// Body 0 is just behind a camera at the origin that looks along `facing` times Z. The rest are ahead.
fn drawn(
    culling: &mut Culling,
    time: f64,
    facing: f32,
    settings: &CullingSettings,
) -> [Vec<u32>; 2] {
    let bodies = (0..).zip([-5.0, 10.0, 20.0, 30.0]).map(|(id, z)| Sighting {
        id: BodyId(id),
        center: Point3::new(0.0, 0.0, z),
        radius: 2.0,
        is_damaged: true,
        is_dirty: id != 1,
    });
    let camera = Camera::look_at(Point3::origin(), Point3::new(0.0, 0.0, facing));
    culling.choose(bodies, time, &camera, 1.5, settings);
    let dents = (0..4).filter(|&id| culling.draws_dents(BodyId(id)));
    let dirt = [0, 2, 3].into_iter().filter(|&id| culling.draws_dirt(BodyId(id)));
    [dents.collect(), dirt.collect()]
}

#[test]
fn limits_keep_those_on_screen_first_and_then_the_nearest() {
    let with = |settings| drawn(&mut Culling::default(), 0.0, 1.0, &settings);
    let none = CullingSettings::default;
    assert_eq!(with(none()), [vec![0, 1, 2, 3], vec![0, 2, 3]]);
    assert_eq!(
        with(CullingSettings { dents_distance: 1500.0, ..none() }),
        [vec![0, 1], vec![0, 2, 3]]
    );
    assert_eq!(with(CullingSettings { dirt_distance: 2500.0, ..none() })[1], [0, 2]);
    assert_eq!(with(CullingSettings { dents_bodies: 2, ..none() })[0], [1, 2]);
    assert_eq!(
        with(CullingSettings { dirt_bodies: 1, ..none() })[1],
        [2],
        "a clean body takes no place"
    );
}

#[test]
fn the_choice_is_made_a_few_times_a_second_and_at_once_when_paused() {
    let settings = CullingSettings { dents_bodies: 1, ..CullingSettings::default() };
    let mut culling = Culling::default();
    let mut dented = |time, facing| drawn(&mut culling, time, facing, &settings)[0][0];
    assert_eq!(
        [dented(0.0, 1.0), dented(0.1, -1.0), dented(0.3, -1.0), dented(0.3, 1.0)],
        [1, 1, 0, 1]
    );
}
