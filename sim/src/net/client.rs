//! A guest in a served world. It drives one car, and predicts what happens to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::protocol::{News, SEND_STEPS, ToClient, ToServer};
use super::{Change, Lateness, Moving, Packet, Share, props};
use crate::save::encoding;
use crate::save::schema::Asset;
use crate::world::Context;
use crate::{Body, BodyId, Designs, FileError, RELEASE, World};

/// Why a client cannot go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JoinError {
    /// The two ends are of different releases.
    #[error("the server runs {}, and this is {}", .0.trim(), RELEASE.trim())]
    Release(String),
    /// Something that both must have differs.
    #[error("`{0}` is not the same here as on the server")]
    Mismatch(String),
    /// What the server sent makes no sense here.
    #[error("the server's message cannot be used: {0}")]
    Message(#[from] FileError),
}

/// What has become of a client's reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientStats {
    /// They have had no answer yet.
    pub open: usize,
    /// The server applied them.
    pub confirmed: u64,
    /// The server refused them, and they were undone.
    pub rejected: u64,
    /// No answer came in time, and they were undone.
    pub expired: u64,
}

struct Prediction {
    number: u32,
    change: Change,
    made_at: f64,
}

/// Keeps a world in step with a [`Server`](super::Server)'s. Let it take the world's steps.
#[derive(Default)]
pub struct Client {
    scene: Option<Asset>,
    /// The server's steps when it was joined, until the world has been cleared for it.
    arrival: Option<u64>,
    car: Option<BodyId>,
    /// The car as the server has it. It is in no physics.
    confirmed: Option<Body>,
    open: VecDeque<Prediction>,
    /// Whether the car shows something other than `confirmed` with the `open` predictions.
    is_wrong: bool,
    /// Reports wait here for room in a batch. They are the last of the `made`.
    unsent: VecDeque<Change>,
    made: u32,
    props: props::Confirmed,
    news: Vec<News>,
    /// Each body's newest motion, with the server's steps then. It is taken once it is followed.
    motions: BTreeMap<BodyId, (u64, Option<Moving>)>,
    lateness: Lateness,
    stats: ClientStats,
    outgoing: Vec<Packet>,
}

impl Client {
    /// Takes a packet from the server. It has no effect until the next [`sync`](Self::sync).
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), JoinError> {
        match encoding::from_compact(bytes)? {
            ToClient::Welcome { release, .. } if release != RELEASE => {
                return Err(JoinError::Release(release));
            }
            ToClient::Welcome { scene, steps, car, .. } => {
                (self.scene, self.arrival, self.car) = (Some(scene), Some(steps), Some(car));
            }
            ToClient::News(news) => self.news.extend(news),
            ToClient::Motion { steps, moving } => {
                for moving in moving.into_iter().filter(|it| Some(it.body) != self.car) {
                    let newest = self.motions.entry(moving.body).or_default();
                    if steps > newest.0 {
                        *newest = (steps, Some(moving));
                    }
                }
            }
        }
        Ok(())
    }

    /// What the server calls its scenery, once it has said. Give the world that before it syncs.
    pub fn scene(&self) -> Option<&str> {
        self.scene.as_ref().map(|scene| scene.name.as_str())
    }

    /// Its own car, once that is in the world.
    pub fn car(&self) -> Option<BodyId> {
        self.confirmed.as_ref().map(Body::id)
    }

    /// The [names](crate::Design::name) of the designs of bodies that the next sync needs. Those
    /// of props go by their shape: offer the ones that the scene has.
    pub fn wanted_designs(&self) -> BTreeSet<String> {
        let names = self.news.iter().filter_map(|news| match news {
            News::Body { design, .. } => Some(design.clone()),
            _ => None,
        });
        names.collect()
    }

    /// What has become of its reports.
    pub fn stats(&self) -> ClientStats {
        ClientStats { open: self.open.len(), ..self.stats }
    }

    /// Tells it how late the server's packets come, in seconds there and back.
    pub fn set_round_trip(&mut self, seconds: f32) {
        self.lateness.round_trip = seconds;
    }

    /// Takes what is to be sent.
    pub fn take_packets(&mut self) -> impl Iterator<Item = Packet> {
        self.outgoing.drain(..)
    }

    /// Brings the world up to date with what has been received, and reports one batch. Call it once
    /// a frame. The first call after the welcome replaces every body.
    pub fn sync(&mut self, world: &mut World, designs: &Designs) -> Result<(), JoinError> {
        let Some(scene) = &self.scene else { return Ok(()) };
        if world.scene_asset(&scene.name) != *scene {
            return Err(JoinError::Mismatch(scene.name.clone()));
        }
        if let Some(steps) = self.arrival.take() {
            world.adopt(world.emptied());
            world.context.steps = steps.min(u32::MAX.into());
            world.context.share = Some(Share { is_guest: true, changes: Vec::new() });
        }
        self.predict(world);
        for news in std::mem::take(&mut self.news) {
            self.take_news(news, world, designs)?;
        }
        self.expire(world);
        self.correct(world);
        self.props.undo_overdue(world, self.lateness.round_trip);
        self.follow(world);
        self.send_batch(world);
        Ok(())
    }

    /// Moves the world on by a step, and now and then reports where the car is.
    pub fn step(&mut self, world: &mut World) {
        world.step();
        self.predict(world);
        let car = self.car().and_then(|car| world.body(car).ok());
        if let Some(car) = car.filter(|_| world.steps().is_multiple_of(SEND_STEPS)) {
            let motion = ToServer::Motion { steps: world.steps(), moving: Moving::of(car) };
            self.outgoing.push(motion.packet());
        }
    }

    /// Leaves the world to go on by itself, with every body as it is.
    pub fn leave(self, world: &mut World) {
        world.take_back_all();
    }

    /// Numbers what has happened to the car, which already shows it.
    fn predict(&mut self, world: &mut World) {
        for (_, change) in world.take_changes() {
            self.open.push_back(Prediction { number: self.made, change, made_at: world.time() });
            self.unsent.push_back(change);
            self.made = self.made.wrapping_add(1);
        }
    }

    fn take_news(
        &mut self,
        news: News,
        world: &mut World,
        designs: &Designs,
    ) -> Result<(), JoinError> {
        match news {
            News::Changed(body, change) => self.take_change(body, change, world),
            News::Wear(wear) => {
                let changes = wear.changes().map_err(FileError::damaged)?;
                changes
                    .into_iter()
                    .for_each(|(body, change)| self.take_change(body, change, world));
            }
            News::Confirmed(number, change) => {
                self.confirm(change, world);
                // Dirt alone is not predicted.
                if let (Change::Dirt(_), Some(car)) = (change, self.car) {
                    world.apply_change(car, change);
                }
                self.stats.confirmed += 1;
                self.is_wrong |= self.open.pop_front_if(|it| it.number == number).is_none();
            }
            News::Rejected { first, count } => {
                self.open.retain(|it| it.number.wrapping_sub(first) >= count);
                self.stats.rejected += u64::from(count);
                self.is_wrong = true;
            }
            News::Body { state, .. } => {
                let body = world.take_body(&state, designs, self.car)?;
                if Some(body.id()) == self.car {
                    (self.confirmed, self.is_wrong) = (Some(body.shadow()), true);
                }
            }
            News::Prop(state) => {
                let prop = world.take_prop(&state, designs)?;
                self.props.set(prop.id, prop.damage);
            }
            News::Struck(prop, hit, damage) => {
                world.correct_prop(prop, damage.into(), Some(hit.into()));
                self.props.set(prop, damage.into());
            }
            News::Removed(body) => {
                world.discard(body);
                self.motions.remove(&body);
                self.confirmed.take_if(|car| car.id() == body);
            }
            News::Rules(rules) => world.obey(&rules)?,
        }
        Ok(())
    }

    fn take_change(&mut self, body: BodyId, change: Change, world: &mut World) {
        world.apply_change(body, change);
        if Some(body) == self.car {
            self.confirm(change, world);
            // It came before the open predictions, not after them.
            self.is_wrong = true;
        }
    }

    fn confirm(&mut self, change: Change, world: &World) {
        if let Some(confirmed) = &mut self.confirmed {
            confirmed.apply(change, &mut unheard(world));
        }
    }

    fn expire(&mut self, world: &World) {
        let oldest = world.time() - f64::from(world.settings().net.prediction_timeout);
        while self.open.pop_front_if(|it| it.made_at < oldest).is_some() {
            self.stats.expired += 1;
            self.is_wrong = true;
        }
    }

    /// Lays the open predictions over the confirmed state.
    fn correct(&mut self, world: &mut World) {
        if let Some(confirmed) = self.confirmed.as_ref().filter(|_| self.is_wrong) {
            let (mut predicted, mut context) = (confirmed.clone(), unheard(world));
            self.open.iter().for_each(|it| _ = predicted.apply(it.change, &mut context));
            world.take_wear(&predicted);
            self.is_wrong = false;
        }
    }

    fn follow(&mut self, world: &mut World) {
        let fresh = self.motions.values().filter(|(_, moving)| moving.is_some());
        let Some(newest) = fresh.map(|(sent, _)| *sent).max() else { return };
        self.lateness.observe(newest, world.steps());
        for (sent, moving) in self.motions.values_mut() {
            if let Some(moving) = moving.take() {
                world.follow(&moving, self.lateness.age(*sent, world.steps()));
            }
        }
    }

    fn send_batch(&mut self, world: &World) {
        let Some(body) = self.car.filter(|_| !self.unsent.is_empty()) else { return };
        let first = self.made.wrapping_sub(self.unsent.len() as u32);
        let count = self.unsent.len().min(world.settings().net.max_batch as usize);
        let changes = self.unsent.drain(..count).collect();
        self.outgoing.push(ToServer::Reports { first, body, changes }.packet());
    }
}

/// The world's settings, with events and effects that nobody takes.
fn unheard(world: &World) -> Context {
    let (settings, default_profile) = (world.settings().clone(), world.context.default_profile);
    Context { settings, default_profile, ..Context::default() }
}
