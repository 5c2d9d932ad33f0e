//! Particles: their motion, collisions, order, texture and pool.

use std::sync::Arc;

use crumple_content::TextureRef;
use crumple_content::fx::{Appearance, Collision, Emitter, ParticleMesh, Spot, Sprite};
use crumple_renderer::{Burst, Obstacles, ParticleStats};
use nalgebra::{Point3, Vector3};

use crate::studio::*;

const RED: [f32; 3] = [0.6, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 0.6, 0.0];

/// Still, crisp drops that show their own colour.
fn drops() -> Emitter {
    Emitter {
        sprite: Sprite::Drop,
        life: [1e3; 2],
        size: [0.6; 2],
        speed: [0.0; 2],
        gravity: 0.0,
        glow: 1.0,
        ..Emitter::default()
    }
}

fn add(studio: &mut Studio, emitter: Emitter, origin: [f32; 3], color: [f32; 3]) -> &mut Burst {
    studio.bursts.push(Burst {
        id: studio.bursts.last().map_or(1, |last| last.id + 1),
        start: studio.time,
        duration: 0.0,
        emitter: Arc::new(emitter),
        mesh: None,
        count: 1,
        seed: 1,
        origin: origin.into(),
        half_axes: [Vector3::zeros(); 3],
        direction: Vector3::x(),
        shield: Vector3::zeros(),
        velocity: Vector3::zeros(),
        scale: 1.0,
        speed_scale: 1.0,
        floor: 0.0,
        color,
        texture: None,
    });
    studio.bursts.last_mut().unwrap()
}

fn after(studio: &mut Studio, seconds: f64) -> Shot {
    studio.time += seconds;
    studio.shoot()
}

fn shelf([left, right]: [f32; 2], y: f32) -> [[Point3<f32>; 3]; 2] {
    let [a, b, c, d] =
        [(left, -9.0), (right, -9.0), (right, 9.0), (left, 9.0)].map(|(x, z)| Point3::new(x, y, z));
    [[a, b, c], [a, c, d]]
}

#[test]
fn a_particle_flies_its_parabola_and_costs_nothing_before_or_after() {
    let mut studio = Studio::new();
    add(
        &mut studio,
        Emitter {
            speed: [4.0; 2],
            spread: 0.0,
            gravity: 1.0,
            life: [1.0; 2],
            glow: 4.0,
            ..drops()
        },
        [-1.0, 1.0, 0.0],
        RED,
    );
    assert!(!studio.runs("particle motion"));
    after(&mut studio, 0.2);
    let shot = after(&mut studio, 0.3);
    shot.assert_shows([1.0, 1.0 - 9.81 / 8.0], RED, 3);
    assert!(shot.at(-1.0, 1.0) == [0; 3] && shot == studio.shoot(), "it moves only with time");
    studio.time += 0.6;
    assert!(!studio.runs("particle motion") && studio.renderer.particle_stats().alive == 0);
}

#[test]
fn particles_land_on_scenery_that_is_out_of_view_and_stalled_splinters_go() {
    let mut studio = Studio::new();
    studio.obstacles = Some(Arc::new(Obstacles::new(
        [shelf([-2.0, 0.6], 0.5), shelf([-9.0, 9.0], -1.0)].concat(),
    )));
    for (x, collision) in [
        (-1.5, Collision::Bounce),
        (-0.7, Collision::Floor),
        (0.1, Collision::Die),
        (1.2, Collision::Floor),
    ] {
        add(&mut studio, Emitter { gravity: 1.0, collision, ..drops() }, [x, 1.5, 0.0], RED)
            .floor = -1.0;
    }
    let seen = studio.camera;
    studio.camera.world_from_view.translation.x = 500.0;
    (0..4).for_each(|_| _ = after(&mut studio, 0.5));
    assert_eq!(studio.renderer.particle_stats(), ParticleStats { alive: 4, drawn: 0, dropped: 0 });
    studio.camera = seen;
    let shot = after(&mut studio, 0.5);
    [[-1.5, 0.5], [1.2, -1.0]].into_iter().for_each(|place| shot.assert_shows(place, RED, 3));
    assert_eq!(
        [(-0.7, 0.5), (0.1, 0.5), (-0.7, -1.0), (0.1, -1.0)].map(|(x, y)| shot.at(x, y)),
        [[0; 3]; 4]
    );
}

#[test]
fn sprites_blend_in_order_with_each_other_and_with_glass_and_fade_into_geometry() {
    let mut studio = Studio::new();
    // Enough for the sort to merge across work groups, and the nearest listed first.
    add(&mut studio, drops(), [0.0, 1.2, 1.0], GREEN).count = 300;
    let cloud = add(&mut studio, drops(), [0.0, 1.2, -1.0], RED);
    (cloud.count, cloud.half_axes[2]) = (900, Vector3::z());
    for (x, z) in [(-1.2, -0.5), (1.2, 0.5)] {
        add(&mut studio, drops(), [x, 0.0, z], RED);
        studio.quad(veil([0.0; 3]), [x, 0.0, 0.0], 0.5);
    }
    studio.quad(unlit([0.0; 3]), [0.0, -1.2, 0.0], 0.7);
    add(&mut studio, drops(), [-0.35, -1.2, 0.105], RED);
    add(&mut studio, drops(), [0.35, -1.2, -0.1], RED);

    let shot = after(&mut studio, 0.1);
    let half = RED.map(|it| it / 2.0);
    for (place, color) in [
        ([0.0, 1.2], GREEN),
        ([-1.2, 0.0], half),
        ([1.2, 0.0], RED),
        ([-0.35, -1.2], half),
        ([0.35, -1.2], [0.0; 3]),
    ] {
        shot.assert_shows(place, color, 3);
    }
}

#[test]
fn splinters_are_lit_show_only_their_object_s_spots_and_shrink_away() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 1.0);
    let mut material = matt([1.0; 3]);
    material.textures[0] = Some(TextureRef::new(0));
    let mut palette = model(sheet(1, |_, _| 0.0), material);
    palette.images.push(Arc::new(image(16, 16, |x, y| {
        if x < 8 { [0, 60 + 12 * y as u8, 0, 255] } else { [255, 0, 0, 255] }
    })));
    let spots = vec![Spot { uvs: [[0.1, 0.1], [0.4, 0.1], [0.25, 0.9]], size: 9.0 }];
    let appearance = Arc::new(Appearance { image: 0, factor: [1.0; 3], average_color: RED, spots });
    let texture = Some((studio.renderer.add_model(&palette).unwrap(), appearance));

    let burst = add(
        &mut studio,
        Emitter { glow: 0.0, life: [2.0; 2], size: [1.0; 2], radius: 1.6, ..drops() },
        [0.0; 3],
        RED,
    );
    (burst.count, burst.mesh, burst.texture) =
        (60, ParticleMesh::built_in("splinter").map(Arc::new), texture);
    let greens = |shot: Shot| {
        assert!(shot.0.chunks(4).all(|pixel| pixel[0] < 30));
        shot.0.chunks(4).map(|pixel| pixel[1]).filter(|green| *green > 0).collect::<Vec<_>>()
    };
    let (young, old) = (greens(after(&mut studio, 0.5)), greens(after(&mut studio, 1.35)));
    assert!(young.len() > 200 && old.len() < young.len() / 8, "{} {}", young.len(), old.len());
    assert!(
        young.iter().max().unwrap() - young.iter().min().unwrap() > 80,
        "each shows another spot"
    );
}

#[test]
fn no_particle_is_thrown_into_a_shielded_face() {
    let mut studio = Studio::new();
    let burst = add(
        &mut studio,
        Emitter { spread: 180.0, speed: [1.0, 3.0], size: [0.2; 2], ..drops() },
        [0.0; 3],
        RED,
    );
    (burst.count, burst.shield) = (300, Vector3::y());
    let shot = after(&mut studio, 0.5);
    let (above, below) = shot.0.split_at(shot.0.len() * 9 / 16);
    assert!(
        above.chunks(4).any(|pixel| pixel[0] > 0) && below.chunks(4).all(|pixel| pixel[0] == 0)
    );
}

#[test]
fn a_full_pool_drops_the_oldest_and_counts_them() {
    let mut studio = Studio::new();
    studio.set(|settings| settings.max_particles = 100);
    for x in [-1.0, 0.0, 1.0] {
        add(&mut studio, drops(), [x, 0.0, 0.0], RED).count = 40;
        after(&mut studio, 0.1);
    }
    let shot = after(&mut studio, 0.1);
    assert_eq!([-1.0, 0.0, 1.0].map(|x| shot.at(x, 0.0) != [0; 3]), [false, true, true]);
    assert_eq!(
        studio.renderer.particle_stats(),
        ParticleStats { alive: 80, drawn: 80, dropped: 40 }
    );
}
