//! Plays a recording. All that one holds is state and [`Action`]s, so it can touch only the world.

use std::collections::BTreeMap;

use super::chunks::Kind;
use super::recorder::{Journal, KEYFRAME, STRETCH, View};
use super::schema::{Action, Keyframe, Real, Stretch};
use super::{DesignNames, Designs, Fidelity, FileError, Save, encoding};
use crate::{Ray, STEPS_PER_SECOND, World};

/// Twice what a keyframe of the largest pile-up takes.
const MAX_KEYFRAME_BYTES: usize = 1 << 30;
/// The longest stretch of steps that a recording may claim with no keyframe.
const MAX_GAP: u64 = 60 * STEPS_PER_SECOND as u64;
/// The most copies of the world that are kept to scrub back to.
const MAX_CHECKPOINTS: usize = 48;

/// A recording that has been read and checked. One that was cut short holds what came before.
pub struct Recording {
    scene: String,
    keyframes: BTreeMap<u64, Vec<Keyframe>>,
    actions: BTreeMap<u64, Vec<Action>>,
    views: BTreeMap<u64, View>,
    /// The world's steps at its start and its end.
    span: [u64; 2],
}

impl Recording {
    /// Reads what a [`Recorder`](super::Recorder) wrote, in this release or an earlier one.
    pub fn read(file: &[u8]) -> Result<Self, FileError> {
        let chunks = Kind::Recording.read(file)?;
        let (_, first) = chunks.first().filter(|it| it.0 == KEYFRAME).ok_or(FileError::CutShort)?;
        let first: Keyframe = encoding::from_portable(first)?;
        let (keyframes, actions, views) = Default::default();
        let scene = open(&first)?.scene().to_owned();
        let mut recording = Self { scene, keyframes, actions, views, span: [first.steps; 2] };
        for (tag, bytes) in chunks {
            match tag {
                KEYFRAME => recording.add_keyframe(encoding::from_portable(bytes)?)?,
                STRETCH => recording.add_stretch(encoding::from_portable(bytes)?)?,
                _ => {}
            }
        }
        Ok(recording)
    }

    fn add_keyframe(&mut self, keyframe: Keyframe) -> Result<(), FileError> {
        self.extend_to(keyframe.steps)?;
        self.keyframes.entry(keyframe.steps).or_default().push(keyframe);
        Ok(())
    }

    fn add_stretch(&mut self, stretch: Stretch) -> Result<(), FileError> {
        for (steps, action) in stretch.actions {
            match action {
                Action::View { eye, target, y_fov } => {
                    let [eye, target] = [eye, target].map(Real::floats);
                    self.views.insert(
                        steps,
                        View { eye, target, y_fov: f32::from(y_fov).clamp(0.01, 3.0) },
                    );
                }
                action => self.actions.entry(steps).or_default().push(action),
            }
        }
        self.extend_to(stretch.until)
    }

    fn extend_to(&mut self, steps: u64) -> Result<(), FileError> {
        let keyed = self.keyframes.last_key_value().map_or(self.span[0], |(steps, _)| *steps);
        if steps < self.span[1] || steps - keyed > MAX_GAP {
            return Err(FileError::damaged("its time does not run evenly"));
        }
        self.span[1] = steps;
        Ok(())
    }

    /// What the host that recorded it called its scenery.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// The designs that it needs.
    pub fn designs(&self) -> DesignNames {
        let needs = || self.keyframes.values().flatten().map(|it| it.designs.clone());
        DesignNames {
            bodies: needs().flat_map(|it| it.bodies).collect(),
            props: needs().flat_map(|it| it.props).collect(),
        }
    }

    /// How many steps it lasts.
    pub fn steps(&self) -> u64 {
        self.span[1] - self.span[0]
    }

    /// The state that it starts from.
    pub fn opening(&self) -> Result<Save, FileError> {
        open(&self.keyframes[&self.span[0]][0])
    }
}

fn open(keyframe: &Keyframe) -> Result<Save, FileError> {
    let save = Save::read(&encoding::inflate(&keyframe.save, MAX_KEYFRAME_BYTES)?)?;
    let is_on_time = save.world.steps == keyframe.steps;
    is_on_time.then_some(save).ok_or_else(|| FileError::damaged("a keyframe is out of place"))
}

/// Plays a recording in a world that has its scenery. Let it take the world's steps.
pub struct Player {
    recording: Recording,
    designs: Designs,
    /// Whether all so far has had the recorded hashes, with no help from portable keyframes.
    fidelity: Fidelity,
    checkpoints: BTreeMap<u64, World>,
}

impl Player {
    /// Puts the world at the start, or fails and leaves it as it was.
    pub fn start(
        recording: Recording,
        designs: Designs,
        world: &mut World,
    ) -> Result<Self, FileError> {
        let mut opening = world.clone();
        let fidelity = opening.restore(&recording.opening()?, &designs)?;
        let mut player = Self { recording, designs, fidelity, checkpoints: BTreeMap::new() };
        player.arrive(&mut opening, 1)?;
        world.adopt(opening);
        world.context.journal = Some(Journal::default());
        Ok(player)
    }

    /// Whether it has so far played exactly as it was recorded.
    pub fn fidelity(&self) -> &Fidelity {
        &self.fidelity
    }

    /// How many steps have been played, and how many there are.
    pub fn progress(&self, world: &World) -> [u64; 2] {
        [world.steps() - self.recording.span[0], self.recording.steps()]
    }

    /// The recorded camera at a moment of the latest step: `blend` is 0 at its start and 1 at its end.
    pub fn view(&self, world: &World, blend: f32) -> Option<View> {
        let at = |steps| self.recording.views.range(..=steps).next_back().map(|(_, view)| *view);
        let now = at(world.steps())?;
        let before = at(world.steps().saturating_sub(1)).unwrap_or(now);
        let (eye, target) =
            (before.eye.lerp(&now.eye, blend), before.target.lerp(&now.target, blend));
        (target - eye).norm().is_normal().then_some(View { eye, target, ..now })
    }

    /// Whether the host has changed the world, so that the recording no longer describes it.
    pub fn is_overruled(&self, world: &World) -> bool {
        world.context.journal.as_ref().is_none_or(|it| it.is_cut || !it.actions.is_empty())
    }

    /// Leaves the world to go on by itself.
    pub fn stop(self, world: &mut World) {
        world.context.journal = None;
    }

    /// Plays one step. At the end it does nothing.
    pub fn step(&mut self, world: &mut World) -> Result<(), FileError> {
        if world.steps() < self.recording.span[1] {
            world.step();
            self.arrive(world, 0)?;
        }
        Ok(())
    }

    /// Goes to a number of steps from the start, or to the end if that comes first.
    pub fn seek(&mut self, world: &mut World, steps: u64) -> Result<(), FileError> {
        let target = self.recording.span[0] + steps.min(self.recording.steps());
        let checkpoint = self.checkpoints.range(..=target).next_back().map(|(_, world)| world);
        let bases = checkpoint.into_iter().chain([&*world]).filter(|it| it.steps() <= target);
        let mut scout = bases.max_by_key(|it| it.steps()).expect("the start is kept").clone();

        // Exact playback can start only where there is a solver snapshot.
        let is_start = |it: &&Keyframe| it.is_cut || self.fidelity != Fidelity::Exact;
        let keyframes = self.recording.keyframes.range(..=target).filter_map(|(_, it)| it.last());
        if let Some(keyframe) = keyframes.filter(is_start).rfind(|it| it.steps > scout.steps()) {
            scout.restore(&open(keyframe)?, &self.designs)?;
        }
        while scout.steps() < target {
            self.step(&mut scout)?;
        }
        // The scout's sparks and noises stay behind.
        world.adopt(scout);
        Ok(())
    }

    /// Does what was done at the world's present moment, whose first `skipped` keyframes it has.
    fn arrive(&mut self, world: &mut World, skipped: usize) -> Result<(), FileError> {
        let (now, journal) = (world.steps(), world.context.journal.take());
        for action in self.recording.actions.get(&now).into_iter().flatten() {
            // It was accepted once. If it is not now, the next keyframe makes up for it.
            world.perform(action).ok();
        }
        let keyframes = self.recording.keyframes.get(&now);
        for keyframe in keyframes.into_iter().flatten().skip(skipped) {
            if keyframe.is_cut || keyframe.state_hash != world.state_hash() {
                let fidelity = world.restore(&open(keyframe)?, &self.designs)?;
                if self.fidelity == Fidelity::Exact {
                    self.fidelity = fidelity;
                }
            }
        }
        if keyframes.is_some() {
            self.keep_checkpoint(world);
        }
        world.context.journal = journal;
        Ok(())
    }

    fn keep_checkpoint(&mut self, world: &World) {
        if self.checkpoints.len() == MAX_CHECKPOINTS {
            let mut is_kept = false;
            self.checkpoints.retain(|_, _| {
                is_kept = !is_kept;
                is_kept
            });
        }
        self.checkpoints.insert(world.steps(), world.clone());
    }
}

impl World {
    fn perform(&mut self, action: &Action) -> Result<(), Box<dyn std::error::Error>> {
        match *action {
            Action::Drive(body, controls) => self.drive(body, controls)?,
            Action::Launch(body, velocity) => self.launch(body, velocity.into())?,
            Action::Hit { body, origin, direction, speed } => {
                self.hit(body, Ray { origin: origin.into(), direction: direction.into() }, speed)?;
            }
            Action::Scratch { body, point, along } => {
                self.scratch(body, point.into(), along.into())?
            }
            Action::Strike(prop, hit) => _ = self.strike(prop, hit.into())?,
            Action::Repair(body) => self.repair(body)?,
            Action::Reset(body) => self.reset(body)?,
            Action::Remove(body) => self.remove(body)?,
            Action::Dirt(body, change) => self.change_dirt(body, change)?,
            Action::Configure(ref rules) => self.obey(rules)?,
            Action::View { .. } => {}
        }
        Ok(())
    }
}
