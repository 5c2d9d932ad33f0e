//! Editing the selected object. An edit shows at once, and reaches its file when it is saved.

mod commands;
mod document;
pub mod materials;
pub mod rigs;
mod saving;
mod scene_draft;

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use crumple_content::{Entry, Stance};
use crumple_sim::MAX_DISTANCE;

pub use self::commands::commands;
pub use self::document::{Document, reference};
use super::App;
use super::mode::Mode;
use crate::Object;

/// What a scene file allows.
pub const SCALES: std::ops::RangeInclusive<f32> = 0.001..=10_000.0;

/// The selection, and the edits that are not saved. Those to materials are kept by the stage.
#[derive(Default)]
pub struct Editor {
    selection: Option<Object>,
    /// The material that was under the pointer when the selection was made.
    pub material: String,
    moves: BTreeMap<Object, Move>,
    rigs: BTreeMap<rigs::Key, Document>,
    /// Whether anything has been edited since the last save.
    pub has_edits: bool,
}

impl Editor {
    fn forget_edits(&mut self) {
        self.moves.clear();
        self.rigs.clear();
        self.has_edits = false;
    }
}

#[derive(Clone, Copy)]
struct Move {
    from: Stance,
    to: Stance,
}

/// The parts of its stance that a scene file can give an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    Fixed,
    /// Its place along X and Z.
    Slides,
    /// Also its height, from which it drops to the ground, and its yaw.
    Turns,
    /// Also its pitch, roll and scale.
    Free,
}

impl Freedom {
    pub fn of(object: Object) -> Self {
        match object {
            Object::Body(_) => Self::Turns,
            Object::Scenery(Entry::Model(_)) => Self::Free,
            Object::Scenery(Entry::Patch(_)) => Self::Slides,
            Object::Scenery(Entry::Ground | Entry::Pool(_)) => Self::Fixed,
        }
    }

    /// The nearest to `wanted` that something which stands at `present` can come.
    fn limit(self, wanted: Stance, present: Stance) -> Stance {
        let ([x, _, z], [_, y, _]) = (wanted.position, present.position);
        match self {
            Self::Fixed => present,
            Self::Slides => Stance { position: [x, y, z], ..present },
            Self::Turns => Stance { position: wanted.position, yaw: wanted.yaw, ..present },
            Self::Free => wanted,
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Fixed => {
                "the ground and its pools are laid out by `size` and `center` in the scene file"
            }
            Self::Slides => "a patch lies on the ground, and moves only along X and Z",
            Self::Turns => "a body stands upright, at its own size, on what is below it",
            Self::Free => "a model can stand in any way",
        }
    }
}

/// To a millimetre and a thousandth of a degree, so that a file is easy to read.
fn tidy(stance: Stance) -> Stance {
    // Adding zero turns -0 into 0.
    let round = |value: f32| (value * 1000.0).round() / 1000.0 + 0.0;
    let [yaw, pitch, roll] = [stance.yaw, stance.pitch, stance.roll].map(|it| round(it % 360.0));
    Stance { position: stance.position.map(round), yaw, pitch, roll, scale: round(stance.scale) }
}

impl App {
    /// The selected object, if it still exists.
    pub(super) fn selection(&self) -> Option<Object> {
        self.editor.selection.filter(|&object| self.stage.stance(object).is_some())
    }

    pub(super) fn select(&mut self, object: Option<Object>, material: &str) {
        (self.editor.selection, self.editor.material) = (object, material.to_owned());
    }

    /// The words that `select` knows an object by, and then what it is.
    pub(super) fn title(&self, object: Object) -> String {
        let world = &self.stage.world;
        match object {
            Object::Body(id) => {
                let of_prop = world.prop(id).map(super::fx::props::name);
                format!(
                    "body {}: {}",
                    id.0,
                    world.body(id).map(|it| it.name()).or(of_prop).unwrap_or("gone")
                )
            }
            Object::Scenery(Entry::Ground) => "ground".into(),
            Object::Scenery(Entry::Pool(index)) => format!("pool {}", index + 1),
            Object::Scenery(entry) => {
                self.stage.places(entry).next().map_or("gone".into(), |place| {
                    let model = &self.stage.scene().models[place].model;
                    let of_what = if matches!(entry, Entry::Patch(_)) {
                        format!(" of {}", model.materials[0].name)
                    } else {
                        String::new()
                    };
                    format!("model {}: {}{of_what}", place + 1, model.name)
                })
            }
        }
    }

    /// Where an object stands, as a file would say it.
    pub(super) fn stance(&self, object: Object) -> Option<Stance> {
        self.stage.stance(object).map(tidy)
    }

    /// Moves an object, or fails and changes nothing.
    pub(super) fn move_object(&mut self, object: Object, wanted: Stance) -> anyhow::Result<()> {
        self.check_editable()?;
        let (from, freedom) = (self.stance(object).context("it is gone")?, Freedom::of(object));
        ensure!(
            SCALES.contains(&wanted.scale),
            "a scale must be from {} to {}",
            SCALES.start(),
            SCALES.end()
        );
        let is_near = wanted.position.iter().all(|it| it.abs() <= MAX_DISTANCE);
        ensure!(is_near, crumple_sim::Error::Position);
        let to = tidy(wanted);
        ensure!(freedom.limit(to, from) == to, freedom.explanation());
        self.put(object, to)?;
        self.editor.moves.entry(object).or_insert(Move { from, to }).to = to;
        self.editor.has_edits = true;
        Ok(())
    }

    fn put(&mut self, object: Object, stance: Stance) -> Result<(), crumple_sim::Error> {
        match object {
            Object::Body(id) => {
                self.stage.world.move_body(id, stance.position.into(), stance.yaw.to_radians())?
            }
            // Patches lie fractions of a millimetre above each other.
            Object::Scenery(entry) => {
                let exact = self.stage.stance(object).unwrap_or(stance);
                self.stage.move_scenery(entry, Freedom::of(object).limit(stance, exact));
            }
        }
        Ok(())
    }

    fn check_editable(&self) -> anyhow::Result<()> {
        match self.mode {
            Mode::Joined(_) => bail!("a server's world cannot be edited; `leave` first"),
            _ => Ok(()),
        }
    }

    /// Undoes every edit that is not saved.
    fn revert_edits(&mut self) -> anyhow::Result<()> {
        for (object, Move { from, .. }) in std::mem::take(&mut self.editor.moves) {
            // It may be gone.
            self.put(object, from).ok();
        }
        self.stage.revert_materials(&mut self.renderer);
        self.revert_rigs()?;
        self.editor.has_edits = false;
        Ok(())
    }

    /// Runs a reload, and then makes the unsaved edits again on the objects that are still there.
    pub(super) fn keeping_edits<T>(&mut self, reload: impl FnOnce(&mut Self) -> T) -> T {
        if !self.editor.has_edits {
            return reload(self);
        }
        let edits = |object| {
            let variant = self.stage.variants_of(object).1.map(str::to_owned);
            (object, self.title(object), variant, materials::changes(&self.stage, object))
        };
        let before: Vec<_> = self.stage.objects().into_iter().map(edits).collect();
        let designs: Vec<_> = self.stage.vehicle_designs().cloned().collect();
        let outcome = reload(self);
        for (object, title, variant, changes) in before {
            if self.title(object) != title {
                self.editor.moves.remove(&object);
                continue;
            }
            variant.inspect(|name| self.stage.dress_in(&mut self.renderer, object, name));
            self.repaint(object, &changes);
            if let (Object::Scenery(_), Some(&Move { to, .. })) =
                (object, self.editor.moves.get(&object))
            {
                self.put(object, to).ok();
            }
        }
        self.rerig_all_but(&designs);
        outcome
    }
}
