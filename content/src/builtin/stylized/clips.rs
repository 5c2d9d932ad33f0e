//! The characters' clips, sampled from functions of the loop's phase.

use std::f32::consts::TAU;
use std::sync::Arc;

use nalgebra::UnitQuaternion;

use super::skeleton::{ANKLE, CHEST, ELBOW, HEAD, HIPS, KNEE, SHOULDER, THIGH, place};
use crate::{Animation, Interpolation, Property, Track};

const KEYS: u16 = 24;
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Each joint's degrees about X, Y and Z. About X, a hanging limb swings back.
struct Stance([[f32; 3]; ANKLE + 2]);

impl Stance {
    /// Upright, with the blaster ready in the right hand.
    fn ready() -> Self {
        let mut turns = [[0.0; 3]; ANKLE + 2];
        (turns[SHOULDER + RIGHT], turns[ELBOW + RIGHT]) = ([-8.0, 0.0, -4.0], [-68.0, 0.0, 0.0]);
        (turns[SHOULDER + LEFT], turns[ELBOW + LEFT]) = ([4.0, 0.0, 4.0], [-18.0, 0.0, 0.0]);
        Self(turns)
    }

    /// Bends a leg. With no `toe` angle, its sole stays level.
    fn leg(&mut self, side: usize, thigh: f32, knee: f32, toe: f32) {
        self.0[THIGH + side][0] = thigh;
        self.0[KNEE + side][0] = knee;
        self.0[ANKLE + side][0] = toe - thigh - knee;
    }

    /// The height at which the lower foot is on the ground.
    fn hips_height(&self) -> f32 {
        let [upper, lower] = [[THIGH, KNEE], [KNEE, ANKLE]].map(|[a, b]| place(a).y - place(b).y);
        let drop = |side: usize| {
            let [thigh, knee] = [THIGH, KNEE].map(|joint| self.0[joint + side][0].to_radians());
            upper * (1.0 - thigh.cos()) + lower * (1.0 - (thigh + knee).cos())
        };
        place(HIPS).y - drop(LEFT).min(drop(RIGHT))
    }
}

pub(super) fn all() -> Vec<Arc<Animation>> {
    vec![clip("Walk", 1.0, walk), clip("Idle", 3.0, idle), clip("Crouch", 3.0, crouch)]
}

fn walk(phase: f32) -> Stance {
    let mut stance = Stance::ready();
    for (side, phase) in [(LEFT, phase), (RIGHT, phase + TAU / 2.0)] {
        let swing = (phase + 0.5).cos().max(0.0).powi(2);
        stance.leg(
            side,
            -8.0 - 27.0 * phase.sin() - 10.0 * swing,
            9.0 + 55.0 * swing,
            28.0 * swing,
        );
    }
    let stride = phase.sin();
    stance.0[HIPS][1] = -6.0 * stride;
    stance.0[CHEST] = [5.0, 13.0 * stride, 0.0];
    stance.0[HEAD] = [-4.0, -7.0 * stride, 0.0];
    stance.0[SHOULDER + LEFT][0] = 30.0 * stride;
    stance.0[ELBOW + LEFT][0] = -30.0 + 14.0 * stride;
    stance.0[SHOULDER + RIGHT][0] -= 7.0 * stride;
    stance
}

fn idle(phase: f32) -> Stance {
    let (mut stance, breath) = (Stance::ready(), (2.0 * phase).sin());
    stance.leg(LEFT, -12.0 - breath, 12.0 + 2.0 * breath, 0.0);
    stance.leg(RIGHT, -2.0 - breath, 12.0 + 2.0 * breath, 0.0);
    stance.0[CHEST] = [1.5 * breath, 4.0 * phase.sin(), 0.0];
    stance.0[HEAD][1] = 22.0 * phase.sin();
    stance
}

fn crouch(phase: f32) -> Stance {
    let mut stance = idle(phase);
    stance.leg(LEFT, -85.0, 112.0, 0.0);
    stance.leg(RIGHT, -52.0, 117.0, 0.0);
    stance.0[CHEST][0] += 24.0;
    stance.0[HEAD][0] = -20.0;
    stance.0[SHOULDER + RIGHT][0] = -36.0;
    stance
}

fn clip(name: &str, duration: f32, stance: fn(f32) -> Stance) -> Arc<Animation> {
    let shares = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let times: Arc<[f32]> = shares.clone().map(|share| share * duration).collect();
    let stances: Vec<_> = shares.map(|share| stance(share * TAU)).collect();
    let track = |node, property, value: &dyn Fn(&Stance) -> [f32; 4]| Track {
        node,
        property,
        interpolation: Interpolation::Linear,
        times: times.clone(),
        values: stances.iter().map(value).collect(),
    };
    let turn = |joint: usize| {
        track(joint, Property::Rotation, &|stance| {
            let [x, y, z] = stance.0[joint].map(f32::to_radians);
            UnitQuaternion::from_euler_angles(x, y, z).coords.into()
        })
    };
    let bob = track(HIPS, Property::Translation, &|stance| [0.0, stance.hips_height(), 0.0, 0.0]);
    let tracks = (0..ANKLE + 2).map(turn).chain([bob]).collect();
    Arc::new(Animation { name: name.to_owned(), duration, tracks })
}
