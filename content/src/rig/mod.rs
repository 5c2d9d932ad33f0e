//! Makes a vehicle of a model as its artist exported it: finds its axes, size, wheels, glass and
//! hinged parts from the geometry, with names as hints, and prepares its meshes to dent.

mod check;
mod discs;
mod file;
mod fit;
mod glazing;
mod groups;
mod nose;
mod orient;
mod panes;
mod parts;
mod spec;
mod subdivide;
mod survey;

use std::path::{Path, PathBuf};

use nalgebra::Vector3;

pub(crate) use check::within;
pub use file::{BUILT_IN, is_rig_file};
pub use glazing::Sheet;
pub use groups::{Group, Role};
pub use spec::{
    Block, DeformProfile, GlassKind, Handling, LatticeFit, Orientation, Pane, Part, Region,
    RigFile, Wheel,
};
use survey::Survey;

use crate::geometry::GeometryCache;
use crate::{Aabb, Model};

/// The most wheels, panes, parts or collision blocks that a rig file may list.
const MAX_ITEMS: usize = 256;

/// Why a model cannot be rigged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The model draws nothing.
    #[error("it has no triangles")]
    Empty,
    /// The orientation does not say which way is left.
    #[error("`forward` must not be parallel to `up`")]
    Orientation,
    /// The scale is absurd for this model.
    #[error("at this scale it is {0} m long; it must be between 0.05 and 200 m")]
    Size(f32),
    /// A part names a node that the model lacks.
    #[error("the model has no node named `{0}`")]
    NoNode(String),
    /// A part's nodes and region select nothing.
    #[error(
        "the part `{0}` holds no mesh: check its `nodes` and `region`, or delete it if [orientation] has changed"
    )]
    EmptyPart(String),
    /// A list is absurdly long, or the collision is empty.
    #[error("`{0}` must have between {1} and {MAX_ITEMS} entries")]
    Count(&'static str, usize),
}

impl Error {
    /// The text in a rig file that is at fault.
    fn culprit(&self) -> String {
        match self {
            Self::Empty => "model".into(),
            Self::Orientation => "forward".into(),
            Self::Size(_) => "scale".into(),
            Self::NoNode(name) | Self::EmptyPart(name) => format!("\"{name}\""),
            Self::Count(list, _) => (*list).into(),
        }
    }
}

/// A model made ready to drive and dent. With no wheels it is a prop.
#[derive(Clone, Debug)]
pub struct Rig {
    /// The cut and subdivided geometries with the original materials. It has no nodes:
    /// `groups` say what is drawn.
    pub model: Model,
    /// The things that move separately.
    pub groups: Vec<Group>,
    /// The box round the undamaged body.
    pub bounds: Aabb,
    /// How the original model stood.
    pub orientation: Orientation,
    /// How it drives.
    pub handling: Handling,
    /// How finely it dents.
    pub lattice: LatticeFit,
    /// What it rolls on.
    pub wheels: Vec<Wheel>,
    /// Its glass.
    pub panes: Vec<Pane>,
    /// The pieces that those panes are drawn by.
    pub sheets: Vec<Sheet>,
    /// What can come loose.
    pub parts: Vec<Part>,
    /// What it collides with.
    pub collision: Vec<Block>,
    /// How its metal gives way, if its file names a profile.
    pub profile: Option<DeformProfile>,
    /// The model's point and spot lights, in the body's space.
    pub lamps: Vec<crate::Lamp>,
    /// What its user should be told, such as a change of scale.
    pub notes: Vec<String>,
    /// The files that it was made from, or would be if they existed.
    pub files: Vec<PathBuf>,
}

impl Rig {
    /// Rigs a model by detection alone, with no cache.
    pub fn detect(model: &Model) -> Result<Self, Error> {
        Self::new(model, &RigFile::default(), None)
    }

    /// Rigs a model as `file` says, and detects the rest. The paths in `file` are not read.
    pub fn new(model: &Model, file: &RigFile, cache_folder: Option<&Path>) -> Result<Self, Error> {
        check_file(model, file)?;
        let mut survey = Survey::new(model);
        if survey.islands.is_empty() {
            return Err(Error::Empty);
        }
        let mut notes = Vec::new();
        let (orientation, wheels) = orient::place(&mut survey, file.orientation, &mut notes);
        let length = survey.bounds().size().max();
        if !(0.05..=200.0).contains(&length) {
            return Err(Error::Size(length));
        }
        let wheels = file.wheels.clone().unwrap_or(wheels);
        if wheels.is_empty() {
            notes
                .push("no wheels were found, so it is a prop that dents but does not drive".into());
        }
        let parts = file.parts.clone().unwrap_or_else(|| parts::find(&survey, &wheels));
        let lattice = file.lattice.unwrap_or_else(|| fit::lattice(&survey, &wheels));
        let cache = GeometryCache::new(cache_folder);
        let (groups, geometries) =
            groups::build(&survey, (&wheels, &parts), lattice.max_edge, &cache);
        let is_empty = |part: &usize| groups.iter().all(|group| group.role != Role::Part(*part));
        if let Some(part) = (0..parts.len()).find(is_empty).filter(|_| file.parts.is_some()) {
            return Err(Error::EmptyPart(parts[part].name.clone()));
        }
        let bounds = survey.bounds();
        let mut rig = Self {
            sheets: Vec::new(),
            model: Model { geometries, ..model.without_nodes() },
            lamps: std::mem::take(&mut survey.lamps),
            groups,
            bounds,
            orientation,
            handling: file.handling.unwrap_or_else(|| fit::handling(&bounds)),
            lattice,
            panes: file.panes.clone().unwrap_or_else(|| panes::find(&survey)),
            collision: file.collision.clone().unwrap_or_else(|| fit::collision(&survey, &wheels)),
            wheels,
            parts,
            profile: None,
            notes,
            files: model.files.clone(),
        };
        glazing::separate(&mut rig, &cache);
        Ok(rig)
    }

    /// The file that gives this rig from the model at the path `model`.
    pub fn to_file(&self, model: String) -> RigFile {
        RigFile {
            model,
            profile: None,
            orientation: Some(self.orientation),
            handling: Some(self.handling),
            lattice: Some(self.lattice),
            wheels: Some(self.wheels.clone()),
            panes: Some(self.panes.clone()),
            parts: Some(self.parts.clone()),
            collision: Some(self.collision.clone()),
        }
    }
}

fn check_file(model: &Model, file: &RigFile) -> Result<(), Error> {
    let counts = [
        ("wheels", 0, file.wheels.as_ref().map(Vec::len)),
        ("panes", 0, file.panes.as_ref().map(Vec::len)),
        ("parts", 0, file.parts.as_ref().map(Vec::len)),
        ("collision", 1, file.collision.as_ref().map(Vec::len)),
    ];
    for (list, least, count) in counts {
        if count.is_some_and(|count| !(least..=MAX_ITEMS).contains(&count)) {
            return Err(Error::Count(list, least));
        }
    }
    let is_parallel =
        |it: Orientation| Vector3::from(it.up).angle(&Vector3::from(it.forward)).sin() < 0.01;
    if file.orientation.is_some_and(is_parallel) {
        return Err(Error::Orientation);
    }
    let mut named = file.parts.iter().flatten().flat_map(|part| &part.nodes);
    match named.find(|&name| model.nodes.iter().all(|node| node.name != *name)) {
        Some(name) => Err(Error::NoNode(name.clone())),
        None => Ok(()),
    }
}

/// Tells equal names apart: `door`, `door`, `hood` become `door_1`, `door_2`, `hood`.
fn numbered(names: Vec<String>) -> Vec<String> {
    let count = |among: &[String], name: &String| among.iter().filter(|it| *it == name).count();
    let number = |(index, name): (usize, &String)| match count(&names, name) {
        1 => name.clone(),
        _ => format!("{name}_{}", count(&names[..=index], name)),
    };
    names.iter().enumerate().map(number).collect()
}
