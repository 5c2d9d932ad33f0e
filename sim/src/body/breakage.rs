//! What a blow or a scrape does besides denting: broken glass, sparks and noise.

use crumple_content::fx::{EffectEvent, Noise};
use crumple_content::rig::GlassKind;
use nalgebra::{Point3, Vector3};

use super::{Body, Struck};
use crate::world::Context;
use crate::{Blow, Breakage, EventKind, MESH_SLOTS, Request, STEP};

/// The speed of a blow, in m/s, from which it throws bits, and at which it is of strength 1.
const CRASH_SPEEDS: [f32; 2] = [4.0, 12.0];
/// The same for the sparks of a scrape.
const SPARK_SPEEDS: [f32; 2] = [3.0, 10.0];
/// Steps between two showers of sparks from one body.
const SPARK_STEPS: u64 = 3;
/// How fast a blow drives shards ahead of it, as a share of its speed.
const SHARD_PUSH: f32 = 0.05;

impl Body {
    /// Reports the glass that a blow broke, and asks for its bits and its noise.
    pub(super) fn show(
        &self,
        Struck { blow, dent, breakages, .. }: &Struck,
        context: &mut Context,
    ) {
        breakages.iter().for_each(|&breakage| self.show_breakage(breakage, blow, context));
        let (location, inward) = (self.motion.pose * dent.point, self.motion.pose * blow.direction);
        let strength = (blow.speed / CRASH_SPEEDS[1]).min(2.0);
        if dent.depth > 0.0 {
            context.effects.sound(Noise::Crash, location, strength);
        }
        if dent.depth > 0.0 && blow.speed >= CRASH_SPEEDS[0] {
            let request = self.request(EffectEvent::HeavyImpact, location, -inward);
            context.request(Request { speed: blow.speed, strength, ..request }, "crash");
        }
    }

    /// Follows a scrape, in which a point of the body slid this far in a step.
    pub(crate) fn throw_sparks(
        &self,
        point: Point3<f32>,
        slide: Vector3<f32>,
        context: &mut Context,
    ) {
        let (location, speed) = (self.motion.pose * point, slide.norm() / STEP);
        if speed < SPARK_SPEEDS[0] || !context.steps.is_multiple_of(SPARK_STEPS) {
            return;
        }
        let strength = (speed / SPARK_SPEEDS[1]).min(2.0);
        let request = self.request(EffectEvent::LightImpact, location, Vector3::y());
        let (direction, duration) = (-request.velocity, SPARK_STEPS as f32 * STEP);
        context.request(Request { speed, strength, direction, duration, ..request }, "sparks");
        context.effects.sound(Noise::Scrape, location, 0.4 * strength);
    }

    /// A request from a point of this body, moving with it.
    pub(crate) fn request(
        &self,
        event: EffectEvent,
        location: Point3<f32>,
        normal: Vector3<f32>,
    ) -> Request {
        Request {
            source: Some(self.id),
            velocity: self.motion.velocity_at(location),
            bounds: self.design.rig().bounds.transformed(&self.motion.pose.to_homogeneous()),
            ..Request::new(event, location, normal)
        }
    }

    fn show_breakage(&self, breakage: Breakage, blow: &Blow, context: &mut Context) {
        let Breakage { pane: index, point, fails } = breakage;
        context.report(
            self.id,
            if fails { EventKind::PaneFailed(index) } else { EventKind::PaneCracked(index) },
        );
        let Some((_, pane, shape)) = self.design.panes().find(|(it, ..)| *it == index) else {
            return;
        };
        let Some(placement) = self.placements().find(|it| it.group == shape.group) else { return };
        let pose = placement.world_from_local;
        let from = |event, point| {
            let request =
                self.request(event, pose * placement.damage.deform(point), pose * shape.normal);
            Request { direction: self.motion.pose * blow.direction, speed: blow.speed, ..request }
        };
        if !fails || pane.kind == GlassKind::Laminated {
            let request = from(EffectEvent::LightImpact, point);
            context.effects.sound(Noise::Crack, request.location, if fails { 1.0 } else { 0.6 });
            return context.request(request, "glass_chips");
        }

        let request = from(EffectEvent::Break, shape.center);
        let area = shape.half_axes().map(|axis| pose * axis);
        let strength = 4.0 * area[0].norm() * area[1].norm();
        let velocity = request.velocity + request.direction.normalize() * (SHARD_PUSH * blow.speed);
        context.effects.sound(Noise::Glass, request.location, 1.0);
        let effect =
            pane.shard_effect.as_ref().unwrap_or(&context.settings.glass.shard_effect).clone();
        let meshes = slots(&pane.shard_meshes);
        context.request(Request { area, strength, velocity, meshes, ..request }, &effect);
    }
}

/// The first six distinct meshes. Any others are drawn as these are.
fn slots(meshes: &[String]) -> Vec<String> {
    let is_new = |(index, mesh): &(usize, &String)| !meshes[..*index].contains(mesh);
    meshes
        .iter()
        .enumerate()
        .filter(is_new)
        .take(MESH_SLOTS)
        .map(|(_, mesh)| mesh.clone())
        .collect()
}
