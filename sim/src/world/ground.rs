//! What the ground is made of, and what that does to bodies that roll on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crumple_content::Covering;
use crumple_content::fx::{EffectEvent, SurfaceRow, SurfaceTable};
use nalgebra::{Point3, Vector3};

use super::World;
use crate::net::Change;
use crate::save::schema::Action;
use crate::{Body, BodyId, DirtChange, Error, EventKind, Request, STEP, Tread};

/// Steps between two bursts of spray from one body.
const SPRAY_STEPS: u64 = 4;
/// A slower tyre throws nothing, in m/s.
const SPRAY_SPEED: f32 = 1.5;

/// A tyre on ground that the surface table has a row for.
#[derive(Clone, Copy, Debug)]
pub struct Rolling<'a> {
    /// An index into the rig's wheels.
    pub wheel: usize,
    /// Where it touches, in the world.
    pub point: Point3<f32>,
    /// The speed of its tread, in m/s. It is negative in reverse.
    pub speed: f32,
    /// What it is on.
    pub surface: &'a SurfaceRow,
}

#[derive(Clone, Default)]
pub(super) struct Ground {
    table: SurfaceTable,
    coverings: Vec<Covering>,
    /// The row of each solid.
    rows: Vec<Option<Arc<SurfaceRow>>>,
    /// The bodies whose dirt stands still.
    frozen: BTreeSet<BodyId>,
}

impl Ground {
    fn match_rows(&mut self) {
        self.rows = vec![None; self.coverings.iter().map(|it| it.solids.end).max().unwrap_or(0)];
        for Covering { solids, material } in &self.coverings {
            let row = self.table.row(material).map(|(_, row)| Arc::new(row.clone()));
            self.rows.get_mut(solids.clone()).unwrap_or_default().fill(row);
        }
    }

    fn rolling<'a>(&'a self, body: &Body) -> impl Iterator<Item = Rolling<'a>> {
        let wheels = body.wheels().iter().zip(&body.design().rig().wheels).enumerate();
        wheels.filter_map(|(wheel, (state, spec))| {
            let road = state.road?;
            let surface = self.rows.get(road.solid?)?.as_deref()?;
            Some(Rolling {
                wheel,
                point: road.point,
                speed: state.roll_rate * spec.radius,
                surface,
            })
        })
    }
}

impl World {
    /// Replaces the surface table. With an empty one, as at first, no body gets dirty.
    pub fn set_surfaces(&mut self, table: SurfaceTable) {
        if self.ground.table != table {
            self.ground.table = table;
            self.ground.match_rows();
        }
    }

    /// Says what the solids are made of.
    pub fn set_coverings(&mut self, coverings: &[Covering]) {
        self.ground.coverings = coverings.to_vec();
        self.ground.match_rows();
    }

    /// Those of a body's tyres that are on a known surface.
    pub fn rolling<'a>(&'a self, body: &Body) -> impl Iterator<Item = Rolling<'a>> {
        self.ground.rolling(body)
    }

    /// Makes the dirt of these bodies, and of no others, stand still: it neither gathers nor fades.
    pub fn freeze_dirt(&mut self, bodies: impl IntoIterator<Item = BodyId>) {
        self.ground.frozen = bodies.into_iter().collect();
    }

    /// Fills, adds or washes dirt, even on a body whose dirt stands still.
    pub fn change_dirt(&mut self, id: BodyId, change: DirtChange) -> Result<(), Error> {
        self.check_keeper(id)?;
        let is_guest = self.context.is_guest();
        let (body, _, context) = self.body_mut(id)?;
        // Dirt cannot be undone, so a client waits for the server's word.
        if is_guest { body.dirt.clone().change(change) } else { body.dirt.change(change) }?;
        body.report(Change::Dirt(change), context);
        context.note(Action::Dirt(id, change));
        Ok(())
    }

    /// Rinses and wets, for some seconds, as much of a body as is below a height in the world.
    pub fn soak(&mut self, id: BodyId, waterline: f32, seconds: f32) -> Result<(), Error> {
        let pose = self.body(id)?.world_from_body();
        self.dirt_mut(id).map(|dirt| dirt.soak(&pose, waterline, seconds))
    }

    /// Bodies take turns, so that every step has the same share of the work.
    pub(super) fn advance_dirt(&mut self) {
        let Self { bodies, ground, context, .. } = self;
        let interval = ((context.settings.dirt.interval / STEP).round() as u64).max(1);
        for (&id, body) in bodies.iter_mut() {
            let turn = context.steps + u64::from(id.0);
            if turn.is_multiple_of(interval) && !ground.frozen.contains(&id) {
                let mut tyres = vec![Tread::default(); body.wheel_count()];
                for Rolling { wheel, speed, surface, .. } in ground.rolling(body) {
                    tyres[wheel] = Tread { speed, rates: surface.rates() };
                }
                body.dirt.advance(
                    interval as f32 * STEP,
                    &tyres,
                    &body.spray,
                    &context.settings.dirt,
                );
            }
            if body.dirt.take_report(context.time(), &context.settings.dirt) {
                context.report(id, EventKind::DirtChanged);
            }
            if turn.is_multiple_of(SPRAY_STEPS) {
                let throws =
                    |it: &Rolling| it.speed.abs() > SPRAY_SPEED && !it.surface.effect.is_empty();
                for tyre in ground.rolling(body).filter(throws) {
                    let strength = context.settings.dirt.speed_scale(tyre.speed);
                    context
                        .request(Request { strength, ..spray(body, &tyre) }, &tyre.surface.effect);
                }
            }
        }
    }
}

/// Up and back from just behind the tyre, and a little outwards.
fn spray(body: &Body, tyre: &Rolling) -> Request {
    let (pose, wheel) = (body.world_from_body(), &body.design().rig().wheels[tyre.wheel]);
    let (back, out) = (-tyre.speed.signum(), wheel.center[0].signum());
    let location = tyre.point + pose * Vector3::new(0.3 * out, 0.35, 0.7 * back) * wheel.radius;
    let normal = pose * Vector3::new(0.35 * out, 0.8, 0.6 * back).normalize();
    Request {
        custom_name: tyre.surface.effect.clone(),
        speed: tyre.speed.abs(),
        duration: SPRAY_STEPS as f32 * STEP,
        ..body.request(EffectEvent::Custom, location, normal)
    }
}
