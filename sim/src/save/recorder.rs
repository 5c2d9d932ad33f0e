//! Writes what is done to a world as it happens, so that a crash loses at most a second of it.

use std::io::{self, Write};

use nalgebra::Point3;

use super::chunks::{self, Kind, Tag};
use super::schema::{Action, Keyframe, Real, Stretch};
use super::{DesignNames, encoding};
use crate::{STEPS_PER_SECOND, World};

pub(super) const STRETCH: Tag = *b"ACTS";
pub(super) const KEYFRAME: Tag = *b"KEY ";
const STRETCH_STEPS: u64 = STEPS_PER_SECOND as u64;
/// A release whose physics differs strays for at most this many steps.
const KEYFRAME_STEPS: u64 = 2 * STEPS_PER_SECOND as u64;

/// What the host has done to a world since it was last asked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub actions: Vec<Action>,
    /// Whether it has done something that no action describes, such as spawning.
    pub is_cut: bool,
}

/// A level camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where it is.
    pub eye: Point3<f32>,
    /// What it looks at.
    pub target: Point3<f32>,
    /// Its angle of view from top to bottom, in radians.
    pub y_fov: f32,
}

/// Records a world. Let it take the world's steps.
pub struct Recorder<W: Write> {
    out: W,
    scene: String,
    stretch: Stretch,
    view: Option<View>,
    /// The steps at the start, and at the latest keyframe and stretch that were written.
    started_at: u64,
    keyed_at: u64,
    written_at: u64,
}

impl<W: Write> Recorder<W> {
    /// Starts with the world as it is. `scene` is as for [`World::save`].
    pub fn start(world: &mut World, scene: &str, mut out: W) -> io::Result<Self> {
        Kind::Recording.write_header(&mut out)?;
        let (scene, now) = (scene.to_owned(), world.steps());
        let (stretch, view) = Default::default();
        let mut recorder =
            Self { out, scene, stretch, view, started_at: now, keyed_at: now, written_at: now };
        recorder.write_keyframe(world, true)?;
        world.context.journal = Some(Journal::default());
        Ok(recorder)
    }

    /// Notes where the camera is.
    pub fn watch(&mut self, world: &World, view: View) {
        if self.view.replace(view) != Some(view) {
            let ([eye, target], y_fov) =
                ([view.eye, view.target].map(Real::all), Real::new(view.y_fov));
            self.stretch.actions.push((world.steps(), Action::View { eye, target, y_fov }));
        }
    }

    /// Writes what has been done to the world, and moves it on by a step, whether that fails or not.
    pub fn step(&mut self, world: &mut World) -> io::Result<()> {
        let written = self.catch_up(world, false);
        world.step();
        written
    }

    /// How many seconds it holds.
    pub fn seconds(&self, world: &World) -> f64 {
        (world.steps() - self.started_at) as f64 / f64::from(STEPS_PER_SECOND)
    }

    /// Writes the rest, and hands back what it was written to.
    pub fn finish(mut self, world: &mut World) -> io::Result<W> {
        let written = self.catch_up(world, true);
        world.context.journal = None;
        written.map(|()| self.out)
    }

    fn catch_up(&mut self, world: &mut World, is_last: bool) -> io::Result<()> {
        let journal = world.context.journal.replace(Journal::default()).unwrap_or_default();
        let now = world.steps();
        if !journal.is_cut {
            self.stretch.actions.extend(journal.actions.into_iter().map(|action| (now, action)));
        }
        let needs_keyframe = journal.is_cut || is_last || now >= self.keyed_at + KEYFRAME_STEPS;
        if needs_keyframe || now >= self.written_at + STRETCH_STEPS {
            let stretch = Stretch { until: now, ..std::mem::take(&mut self.stretch) };
            chunks::write(&mut self.out, STRETCH, &encoding::portable(&stretch))?;
            self.written_at = now;
        }
        if needs_keyframe {
            self.write_keyframe(world, journal.is_cut)?;
        }
        self.out.flush()
    }

    fn write_keyframe(&mut self, world: &World, is_cut: bool) -> io::Result<()> {
        let mut save = Vec::new();
        world.write_save((&self.scene, &[]), is_cut, &mut save)?;
        self.keyed_at = world.steps();
        let keyframe = Keyframe {
            steps: world.steps(),
            state_hash: world.state_hash(),
            is_cut,
            designs: DesignNames {
                bodies: world.bodies().map(|it| it.design().name().to_owned()).collect(),
                props: world.props().map(|it| it.design().names.clone()).collect(),
            },
            save: encoding::deflate(&save).into(),
        };
        chunks::write(&mut self.out, KEYFRAME, &encoding::portable(&keyframe))
    }
}
