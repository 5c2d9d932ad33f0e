//! The order of dirt's layers, a wheel's own dirt, and broken glass.

use crumple_content::Material;
use crumple_renderer::{Attachment, Body, DirtOrder, Pane, PaneBreak, WheelDirt};
use nalgebra::{Point3, Vector3};

use crate::damage::{NODES, body, data, on};
use crate::studio::*;

const DUST_AND_MUD: [f32; 4] = [1.0, 1.0, 0.0, 0.0];
const DUST_LAST: [f32; 4] = [1.0, 0.67, 0.0, 0.0];
const DUST_LAST_BITS: u8 = 0b10_11;

#[test]
fn layers_stack_in_fixed_order_or_by_rank_under_the_overlays() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 1.0);
    studio.quad(matt([0.0, 0.0, 1.0]), [0.0; 3], 1.0).attachment = on(0);
    let (cover, ranks) =
        ([DUST_AND_MUD.map(|it| (it * 65535.0) as u16); NODES], [DUST_LAST_BITS; NODES]);
    // Dust is pale, and mud is dark.
    let mut shows_dust = |order, is_ranked: bool| {
        studio.dirt_order = order;
        let body = Body {
            dirt: data(1, &cover),
            dirt_ranks: data(1, &ranks).filter(|_| is_ranked),
            ..body(0)
        };
        studio.shoot_with(&[body]).at(0.0, -0.8)[0] > 120
    };
    let usual = DirtOrder::default();
    assert!(!shows_dust(usual, false) && shows_dust(usual, true));
    assert!(shows_dust(DirtOrder { fixed: [2, 0, 1, 3], ..usual }, false));
    assert!(!shows_dust(DirtOrder { overlays: [false, true, false, true], ..usual }, true));
}

#[test]
fn a_wheel_shows_its_own_dirt_and_ranks_and_not_the_body_s() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 1.0);
    for (x, cover, ranks) in
        [(-1.3, [0.0; 4], [0.0; 4]), (0.0, DUST_AND_MUD, [0.0; 4]), (1.3, DUST_AND_MUD, DUST_LAST)]
    {
        let wheel_dirt = Some(WheelDirt { cover, ranks });
        studio.quad(matt([0.0, 0.0, 1.0]), [x, 0.0, 0.0], 0.6).attachment =
            on(0).map(|it| Attachment { wheel_dirt, bends: false, ..it });
    }
    let shot =
        studio.shoot_with(&[Body { dirt: data(1, &[[0, 0, u16::MAX, 0]; NODES]), ..body(0) }]);
    let [clean, muddy, dusty] = [-1.3, 0.0, 1.3].map(|x| shot.at(x, 0.0));
    assert!(
        clean[2] > 200 && clean[0] < 70 && muddy[2] < 110 && dusty[0] > muddy[0] + 25,
        "{clean:?} {muddy:?} {dusty:?}"
    );
}

#[test]
fn cracks_gather_at_the_blow_and_a_burst_pane_keeps_only_its_rim() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 1.0);
    studio.quad(Material { is_pane: true, ..veil([0.0, 0.0, 0.3]) }, [0.0; 3], 1.0).attachment =
        on(0);
    studio.instances[0].world_from_local.append_scaling_mut(2.0);
    let whole = studio.shoot_with(&[body(0)]);
    let mut broken = |state| {
        let sides = [Vector3::x(), -Vector3::x(), Vector3::y(), -Vector3::y()];
        let edges = sides.map(|inward| (Point3::from(-inward * 0.9), inward)).into();
        let cracks = vec![(Point3::new(0.5, 0.5, 0.0), 0.4)];
        studio.panes = vec![Pane {
            body: 0,
            center: Point3::origin(),
            normal: Vector3::z(),
            bulge: 0.0,
            edges,
            cracks,
            state,
        }];
        studio.shoot_with(&[body(0)])
    };
    let (cracked, crazed, burst) =
        (broken(PaneBreak::Cracked), broken(PaneBreak::Crazed), broken(PaneBreak::Shattered));
    assert!(cracked.at(1.0, 1.0)[0] > 120 && cracked.at(-1.0, -1.0) == whole.at(-1.0, -1.0));
    assert!(crazed.at(-1.0, -1.0)[0] > whole.at(-1.0, -1.0)[0] + 10);
    assert!(
        burst.at(0.0, 0.0) == [0; 3] && burst.at(1.83, 0.0)[2] > 40,
        "{:?}",
        burst.at(1.83, 0.0)
    );
}
