//! Scenes: what to draw, from where, in what light, and which vehicles to start with.

mod cvars;
mod entry;
mod file;
mod lighting;
mod materials;
mod placement;
mod reader;
mod solid;
mod wardrobe;
mod water;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};

use crate::{
    Aabb, Act, Camera, Decal, Error, Lamp, Material, Model, Playback, Sky, Spacer, Sun, builtin,
    load_model, read_text,
};
pub use entry::{Basin, Entry, Stance};
pub(crate) use file::{Color, Share};
pub use solid::{Covering, Solid};

/// Everything that a scene file, a lone model or a built-in scene describes.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The built-in name, or the file's stem.
    pub name: String,
    /// The opening view.
    pub camera: Camera,
    /// The point that the opening view orbits.
    pub camera_target: Point3<f32>,
    /// The light that casts shadows.
    pub sun: Sun,
    /// The background and the ambient light.
    pub sky: Sky,
    /// Point and spot lights, besides those of the models.
    pub lamps: Vec<Lamp>,
    /// The scenery, the ground and the pools.
    pub models: Vec<PlacedModel>,
    /// An index into `models`. The camera and the sun of that model's
    /// [`Pose`](crate::Pose), where it has them, replace the scene's in each frame.
    pub director: Option<usize>,
    /// The pools and fords that are sunk in the ground.
    pub basins: Vec<Basin>,
    /// The vehicles to spawn.
    pub vehicles: Vec<VehicleSpawn>,
    /// The breakable props to place.
    pub props: Vec<PropSpawn>,
    /// What the window shows until the user takes over.
    pub tour: Vec<Shot>,
    /// What vehicles collide with.
    pub solids: Vec<Solid>,
    /// What those are made of.
    pub coverings: Vec<Covering>,
    /// The spaces that water keeps out of.
    pub spacers: Vec<Spacer>,
    /// The pictures that lie on water.
    pub decals: Vec<Decal>,
    /// Settings that hold while the scene is open.
    pub cvars: Vec<SceneCvar>,
    /// The file that was opened, unless the scene is built in.
    pub path: Option<PathBuf>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// A model at its place in a scene.
#[derive(Clone, Debug)]
pub struct PlacedModel {
    /// Placements that look the same share one.
    pub model: Arc<Model>,
    /// Where it is.
    pub world_from_model: Matrix4<f32>,
    /// What it plays.
    pub act: Act,
    /// Which rim a character master gives it, if that is not left to the material.
    pub is_enemy: Option<bool>,
    /// The table that places it.
    pub entry: Entry,
    /// Where that table puts it, or the middle of its grid.
    pub stance: Stance,
    /// Its share of the scene's solids.
    solids: Range<usize>,
}

impl PlacedModel {
    /// A model that plays its default clips.
    pub fn new(model: Arc<Model>, entry: Entry, stance: Stance) -> Self {
        let (world_from_model, act) = (stance.world_from_local(), Act::default());
        Self { model, world_from_model, act, is_enemy: None, entry, stance, solids: 0..0 }
    }
}

/// A vehicle that a scene starts with.
#[derive(Clone, Debug)]
pub struct VehicleSpawn {
    /// With the scene's changes to its materials. Vehicles that look the same share one.
    pub model: Arc<Model>,
    /// The model's file, unless it is built in.
    pub path: Option<PathBuf>,
    /// Its rig file, if that is not the one beside the model.
    pub rig: Option<PathBuf>,
    /// The point on the ground under its middle.
    pub position: Point3<f32>,
    /// Its turn about Y, in radians.
    pub yaw: f32,
    /// The blows that it has already taken.
    pub hits: Vec<SceneHit>,
    /// Its cover of dust, mud, snow and wet, 0 to 1.
    pub dirt: [f32; 4],
}

/// One straight move of the camera, in a scene's tour.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// Where it starts.
    pub from: Point3<f32>,
    /// Where it ends.
    pub to: Point3<f32>,
    /// What it looks at. With none, it follows the vehicle of the latest stunt.
    pub target: Option<Point3<f32>>,
    /// How long it takes.
    pub seconds: f32,
    /// What is said of it.
    pub caption: String,
    /// What happens in it.
    pub stunt: Option<Stunt>,
}

/// A run that one of a scene's vehicles makes, mended, from the start of a shot until the next run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stunt {
    /// An index into [`Scene::vehicles`].
    pub vehicle: usize,
    /// Where it starts.
    pub position: Point3<f32>,
    /// Its heading, in radians about Y.
    pub yaw: f32,
    /// How fast it sets off, in m/s.
    pub speed: f32,
    /// What it holds from then on, from 0 to 1.
    pub throttle: f32,
}

/// A breakable prop that a scene starts with.
#[derive(Clone, Debug, PartialEq)]
pub struct PropSpawn {
    /// Its model and its profile, each built in or a file.
    pub names: [String; 2],
    /// It stands on what is at or below this point.
    pub position: Point3<f32>,
    /// Its turn about Y, in radians.
    pub yaw: f32,
    /// Whether it is fixed in place until it breaks.
    pub is_anchored: bool,
    /// Its model's materials, if the scene changes any.
    pub materials: Vec<Material>,
}

/// A blow where a ray, in a vehicle's own space, first meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneHit {
    /// Where the ray starts.
    pub origin: Point3<f32>,
    /// Its unit direction.
    pub direction: Vector3<f32>,
    /// In m/s.
    pub speed: f32,
}

/// One line of a scene file's `[cvars]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneCvar {
    /// The cvar.
    pub name: String,
    /// As it would be typed in the console.
    pub value: String,
    /// Counted from 1.
    pub line: usize,
}

impl Scene {
    /// Opens one of [`builtin::SCENES`], a `.toml` scene file, or a model by itself.
    pub fn open(
        name_or_path: impl AsRef<Path>,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let path = name_or_path.as_ref();
        if let Some((name, text)) = builtin::scene(path) {
            return reader::read(name.as_ref(), text, cache_folder);
        }
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("toml") => {
                Self::from_text(path, &read_text(path)?, cache_folder)
            }
            None if !path.exists() => {
                let names = builtin::SCENES.join(", ");
                Err(Error::new(path, format!("is no file, nor a built-in scene ({names})")))
            }
            _ => Ok(Self::of_model(path, load_model(path, cache_folder)?)),
        }
    }

    /// The scene that a file at `path` would describe if it held this text.
    pub fn from_text(path: &Path, text: &str, cache_folder: Option<&Path>) -> Result<Self, Error> {
        let mut scene = reader::read(path, text, cache_folder)?;
        scene.files.insert(0, path.to_owned());
        scene.path = Some(path.to_owned());
        Ok(scene)
    }

    /// The default sky and sun with nothing under them, named after `path`.
    pub fn blank(path: &Path) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            camera: Camera::framing(&Aabb::EMPTY),
            camera_target: Point3::origin(),
            sun: Sun::default(),
            sky: Sky::default(),
            lamps: Vec::new(),
            models: Vec::new(),
            director: None,
            basins: Vec::new(),
            vehicles: Vec::new(),
            props: Vec::new(),
            tour: Vec::new(),
            solids: Vec::new(),
            coverings: Vec::new(),
            spacers: Vec::new(),
            decals: Vec::new(),
            cvars: Vec::new(),
            path: None,
            files: Vec::new(),
        }
    }

    /// A model seen through its own camera, or else framed.
    fn of_model(path: &Path, model: Model) -> Self {
        let playback = Playback::new(&model, |_| false);
        let pose = playback.pose(0.0);
        let boxes: Vec<_> = playback.assemblies.iter().map(|it| it.bounds(&model)).collect();
        let bounds = playback.bounds(&pose, &boxes);

        let mut scene = Self { director: Some(0), files: model.files.clone(), ..Self::blank(path) };
        scene.path = Some(path.to_owned());
        scene.frame(&bounds);
        if let Some(camera) = pose.camera {
            let distance = (scene.camera_target - camera.position()).norm();
            scene.camera_target = camera.position() + camera.forward() * distance;
            scene.camera = camera;
        }
        scene.sun = pose.sun.unwrap_or_default();
        scene.solids = vec![floor_under(&bounds)];
        scene.models = vec![PlacedModel::new(model.into(), Entry::Model(0), Stance::default())];
        scene
    }

    /// Adds solids that are all of one material.
    fn add_solids(&mut self, solids: impl IntoIterator<Item = Solid>, material: &str) {
        let first = self.solids.len();
        self.solids.extend(solids);
        self.coverings
            .push(Covering { solids: first..self.solids.len(), material: material.to_owned() });
    }

    fn frame(&mut self, bounds: &Aabb) {
        self.camera = Camera::framing(bounds);
        if !bounds.is_empty() {
            self.camera_target = bounds.center();
        }
    }

    /// The box round the models and vehicles, or round the room for a car if there are none.
    fn bounds(&self) -> Aabb {
        // Rigging may rescale a vehicle, so its model's own size says little.
        let room = |at: Point3<f32>| Aabb {
            min: at - Vector3::new(2.0, 0.0, 2.0),
            max: at + Vector3::new(2.0, 1.5, 2.0),
        };
        let models =
            self.models.iter().map(|it| it.model.bounds().transformed(&it.world_from_model));
        let places = self
            .vehicles
            .iter()
            .map(|it| it.position)
            .chain(self.props.iter().map(|it| it.position));
        let all = models.chain(places.map(room));
        all.reduce(Aabb::union).unwrap_or(room(Point3::origin()))
    }
}

/// An unseen floor for vehicles that are spawned beside a lone model.
fn floor_under(bounds: &Aabb) -> Solid {
    const REACH: f32 = 4000.0;
    let top = if bounds.is_empty() { 0.0 } else { bounds.min.y };
    Aabb { min: Point3::new(-REACH, top - 4.0, -REACH), max: Point3::new(REACH, top, REACH) }.into()
}
