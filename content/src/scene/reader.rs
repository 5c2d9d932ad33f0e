//! Turns a scene file's tables into a scene, loading the files that they name.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use toml::Spanned;

use super::file::{
    CameraTable, HitTable, PropTable, SceneFile, ShotTable, StuntTable, VehicleTable,
};
use super::materials::{Changes, Source};
use super::wardrobe::Wardrobe;
use super::{PropSpawn, Scene, SceneHit, Shot, Stunt, VehicleSpawn, cvars, lighting, water};
use crate::files::{LineIndex, folder_of, resolve};
use crate::{Camera, Error, Image, Material, Projection, builtin, parse_toml};

/// Of spacers, and of decals. Each pixel of water tests them all.
const MAX_VOLUMES: usize = 64;

pub(super) struct Reader<'a> {
    path: &'a Path,
    pub(super) cache_folder: Option<&'a Path>,
    lines: LineIndex,
    pub(super) wardrobe: Wardrobe,
    pub(super) decal_images: HashMap<PathBuf, Arc<Image>>,
    pub(super) files: Vec<PathBuf>,
}

/// `path` names the file in errors, and is what other files are found relative to.
pub(super) fn read(path: &Path, text: &str, cache_folder: Option<&Path>) -> Result<Scene, Error> {
    let file: SceneFile = parse_toml(path, text)?;
    let lines = LineIndex::new(text);
    let mut scene = Scene { cvars: cvars::read(text, &lines), ..Scene::blank(path) };
    let mut reader = Reader {
        path,
        cache_folder,
        lines,
        wardrobe: Wardrobe::default(),
        decal_images: HashMap::new(),
        files: Vec::new(),
    };
    if let Some(table) = &file.sky {
        (scene.sky, scene.sun) = lighting::sky(&mut reader, table)?;
    }
    if let Some(table) = &file.sun {
        scene.sun = lighting::sun(table, scene.sun);
    }
    for (index, table) in file.model.iter().enumerate() {
        reader.add_model(&mut scene, index, table)?;
    }
    scene.vehicles = file.vehicle.iter().map(|it| reader.vehicle(it)).collect::<Result<_, _>>()?;
    scene.lamps = file.lamp.iter().map(lighting::lamp).collect();
    scene.props = file.prop.iter().map(|it| reader.prop(it)).collect::<Result<_, _>>()?;
    let shots = file.shot.iter().map(|it| reader.shot(it, file.vehicle.len()));
    scene.tour = shots.collect::<Result<_, _>>()?;
    match &file.camera {
        Some(table) => aim(&mut scene, table),
        None => scene.frame(&scene.bounds()),
    }
    match (&file.ground, file.pool.first()) {
        (Some(table), _) => reader.add_ground(&mut scene, table, &file.pool)?,
        (None, Some(pool)) => {
            return Err(reader.error(pool, "a pool needs a [ground] to be sunk in"));
        }
        (None, None) => {}
    }
    for (index, table) in file.patch.iter().enumerate() {
        reader.add_patch(&mut scene, index, table)?;
    }
    let spacers = reader.at_most(MAX_VOLUMES, "spacers", &file.spacer)?;
    scene.spacers = spacers.map(water::spacer).collect();
    let decals = reader.at_most(MAX_VOLUMES, "decals", &file.decal)?;
    scene.decals = decals.map(|it| reader.decal(it)).collect::<Result<_, _>>()?;
    scene.files = reader.files;
    Ok(scene)
}

fn aim(scene: &mut Scene, table: &CameraTable) {
    scene.camera_target = table.target.0.into();
    scene.camera = Camera::look_at(table.position.0.into(), scene.camera_target);
    if let (Projection::Perspective { y_fov, .. }, Some(fov)) =
        (&mut scene.camera.projection, table.fov)
    {
        *y_fov = fov.0.to_radians();
    }
}

impl Reader<'_> {
    /// An error on the line where a value starts.
    pub(super) fn error<T>(&self, at: &Spanned<T>, message: impl Display) -> Error {
        Error { line: Some(self.lines.line_at(at.span().start)), ..Error::new(self.path, message) }
    }

    /// The error of another file, on the line that names it.
    pub(super) fn error_in(&self, name: &Spanned<String>, cause: Error) -> Error {
        Error { line: self.error(name, "").line, ..cause.within(self.path) }
    }

    pub(super) fn resolve(&self, file: &str) -> PathBuf {
        resolve(folder_of(self.path), file)
    }

    pub(super) fn at_most<'t, T>(
        &self,
        limit: usize,
        things: &str,
        tables: &'t [Spanned<T>],
    ) -> Result<impl Iterator<Item = &'t T> + use<'t, T>, Error> {
        match tables.get(limit) {
            Some(extra) => Err(self.error(extra, format!("a scene can have {limit} {things}"))),
            None => Ok(tables.iter().map(Spanned::get_ref)),
        }
    }

    fn prop(&mut self, table: &PropTable) -> Result<PropSpawn, Error> {
        let names =
            [table.file.get_ref(), &table.profile].map(|name| crate::fx::resolved(name, self.path));
        if !builtin::PROPS.iter().any(|it| it.eq_ignore_ascii_case(&names[0]))
            && !Path::new(&names[0]).is_file()
        {
            let message =
                format!("is no file, nor a built-in prop ({})", builtin::PROPS.join(", "));
            return Err(self.error_in(&table.file, Error::new(names[0].as_ref(), message)));
        }
        let (position, yaw) = (table.position.0.into(), table.yaw.0.to_radians());
        let materials = match table.materials.is_empty() {
            true => Vec::new(),
            false => self.dressed_model(&table.file, None, &table.materials)?.materials.clone(),
        };
        Ok(PropSpawn { names, position, yaw, is_anchored: table.anchored, materials })
    }

    fn vehicle(&mut self, table: &VehicleTable) -> Result<VehicleSpawn, Error> {
        let hit = |hit: &HitTable| {
            let direction = Vector3::from(hit.direction.get_ref().0)
                .try_normalize(1e-9)
                .ok_or_else(|| self.error(&hit.direction, "a hit's direction cannot be zero"))?;
            Ok(SceneHit { origin: hit.from.0.into(), direction, speed: hit.speed.0 })
        };
        let hits = table.hits.iter().map(hit).collect::<Result<_, _>>()?;
        let dirt = table.dirt.as_ref().map_or([None; 4], |it| [it.dust, it.mud, it.snow, it.wet]);
        let model = self.dressed_model(&table.file, table.variant.as_ref(), &table.materials)?;
        Ok(VehicleSpawn {
            path: model.files.first().cloned(),
            rig: table.rig.as_ref().map(|file| self.resolve(file)),
            model,
            position: Point3::from(table.position.0),
            yaw: table.yaw.0.to_radians(),
            hits,
            dirt: dirt.map(|amount| amount.unwrap_or_default().0),
        })
    }

    fn shot(&self, table: &ShotTable, vehicles: usize) -> Result<Shot, Error> {
        let stunt = |table: &StuntTable| match *table.vehicle.get_ref() {
            number if (1..=vehicles).contains(&number) => Ok(Stunt {
                vehicle: number - 1,
                position: table.position.0.into(),
                yaw: table.yaw.0.to_radians(),
                speed: table.speed.0,
                throttle: table.throttle.0,
            }),
            _ => Err(self.error(
                &table.vehicle,
                format!("the scene's {vehicles} vehicles are counted from 1"),
            )),
        };
        let [from, to] = [table.from, table.to].map(|place| place.0.into());
        let target = table.target.map(|place| place.0.into());
        let stunt = table.stunt.as_ref().map(stunt).transpose()?;
        Ok(Shot {
            from,
            to,
            target,
            seconds: table.seconds.0,
            caption: table.caption.clone(),
            stunt,
        })
    }

    pub(super) fn set_parameters(
        &mut self,
        material: &mut Material,
        changes: &Changes,
    ) -> Result<(), Error> {
        let source = Source { path: self.path, lines: &self.lines, may_name_files: true };
        self.files.extend(source.apply(changes, material)?);
        Ok(())
    }
}
