//! Saves and recordings.
//!
//! A save has portable state in Crumple's own terms, which every later release opens, and a
//! snapshot of the solver, with which the same release goes on exactly.

mod chunks;
mod designs;
pub(crate) mod encoding;
mod player;
mod recorder;
pub(crate) mod schema;

use std::fmt::Display;
use std::io::{self, Write};

use chunks::{FORMAT, Kind, Tag};
pub use designs::{DesignNames, Designs};
pub use player::{Player, Recording};
pub(crate) use recorder::Journal;
pub use recorder::{Recorder, View};
use schema::SavedWorld;

use crate::World;

const PORTABLE: Tag = *b"WRLD";
const SOLVER: Tag = *b"SOLV";
const NOTES: Tag = *b"HOST";
const END: Tag = *b"END ";

/// What a solver snapshot begins with, and both ends of a connection must agree on. Besides the
/// version it has a hash of the sources, so two builds that simulate differently never share it.
pub const RELEASE: &str =
    concat!("crumple ", env!("CARGO_PKG_VERSION"), "+", env!("CRUMPLE_SOURCES"), "\n");

/// Why a save or a recording was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    /// It is some other program's file.
    #[error("it is not a Crumple {0}")]
    Foreign(&'static str),
    /// A save was taken for a recording, or the reverse.
    #[error("it is a {found}, not a {wanted}")]
    OtherKind {
        /// What it is.
        found: &'static str,
        /// What it was opened as.
        wanted: &'static str,
    },
    /// It has a format that did not exist yet.
    #[error("a newer Crumple wrote it: it has format {0}, and this one reads up to {FORMAT}")]
    Newer(u32),
    /// Its end is missing.
    #[error("it is cut short")]
    CutShort,
    /// Its contents make no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The host did not offer a design that it names.
    #[error("it needs `{0}`")]
    NoDesign(String),
}

impl FileError {
    pub(crate) fn damaged(why: impl Display) -> Self {
        Self::Damaged(why.to_string())
    }
}

/// How faithfully a save was restored.
#[derive(Clone, Debug, PartialEq)]
pub enum Fidelity {
    /// The world goes on exactly as the saved one did.
    Exact,
    /// Places, motion and damage are as saved, but the solver starts afresh, for this reason.
    Portable(String),
}

/// A save that has been read and checked, ready for [`World::restore`].
pub struct Save {
    pub(crate) world: SavedWorld,
    /// If this release wrote one.
    pub(crate) solver: Option<Vec<u8>>,
    notes: Vec<u8>,
}

impl Save {
    /// Reads what [`World::save`] wrote, in this release or an earlier one.
    pub fn read(file: &[u8]) -> Result<Self, FileError> {
        let chunks = Kind::Save.read(file)?;
        let find = |wanted| chunks.iter().find(|(tag, _)| *tag == wanted).map(|(_, bytes)| *bytes);
        let portable = find(END).and(find(PORTABLE)).ok_or(FileError::CutShort)?;
        let solver = find(SOLVER).and_then(|bytes| bytes.strip_prefix(RELEASE.as_bytes()));
        let (solver, notes) = (solver.map(<[u8]>::to_vec), find(NOTES).unwrap_or_default().into());
        Ok(Self { world: encoding::from_portable(portable)?, solver, notes })
    }

    /// What the host [saved with](World::save_with) the world.
    pub fn notes(&self) -> &[u8] {
        &self.notes
    }

    /// What the host that saved it called its scenery.
    pub fn scene(&self) -> &str {
        &self.world.scene.name
    }

    /// The designs that it needs.
    pub fn designs(&self) -> DesignNames {
        DesignNames {
            bodies: self.world.bodies.iter().map(|it| it.design.name.clone()).collect(),
            props: self.world.props.iter().map(|it| it.design.clone()).collect(),
        }
    }

    /// Leaves only what a later release would have of it.
    pub fn without_solver(self) -> Self {
        Self { solver: None, ..self }
    }
}

impl World {
    /// Writes everything but the scenery and the designs, which it names. `scene` is whatever
    /// lets the host find the scenery again.
    pub fn save(&self, scene: &str, out: &mut impl Write) -> io::Result<()> {
        self.save_with(scene, &[], out)
    }

    /// The same, with whatever else the host wants back, such as its camera.
    pub fn save_with(&self, scene: &str, notes: &[u8], out: &mut impl Write) -> io::Result<()> {
        self.write_save((scene, notes), true, out)
    }

    fn write_save(
        &self,
        (scene, notes): (&str, &[u8]),
        with_solver: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (portable, solver) = rayon::join(
            || encoding::portable(&self.to_saved(scene)),
            || with_solver.then(|| self.solver_snapshot(RELEASE.into())),
        );
        Kind::Save.write_header(out)?;
        chunks::write(out, PORTABLE, &portable)?;
        solver.map_or(Ok(()), |solver| chunks::write(out, SOLVER, &solver))?;
        if !notes.is_empty() {
            chunks::write(out, NOTES, notes)?;
        }
        chunks::write(out, END, &[])
    }
}
