//! The names by which saves, recordings and servers refer to scenes and designs.
//!
//! A design is `car`, `paint:N` for that in another colour, `scene:N` for one of the scene's own,
//! or else the path of a model or rig file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use crumple_content::builtin;
use crumple_content::rig::{BUILT_IN, Rig};
use crumple_sim::{Design, DesignNames, Designs};

use super::App;
use crate::{CAST_PREFIX, load_prop};

const PAINT_PREFIX: &str = "paint:";
/// Linear colours. Their number shares no factor with that of the cars in a ring of a pile-up.
const PAINTS: [[f32; 3]; 5] = [
    [0.55, 0.02, 0.015],
    [0.02, 0.12, 0.5],
    [0.8, 0.8, 0.78],
    [0.85, 0.5, 0.02],
    [0.02, 0.22, 0.1],
];

/// The names of the built-in car in each colour.
pub fn painted_cars() -> impl Iterator<Item = String> {
    (1..=PAINTS.len()).map(|number| format!("{PAINT_PREFIX}{number}"))
}

/// Whether a design's name is not a path.
pub fn is_built_in(name: &str) -> bool {
    name == BUILT_IN || name.starts_with(CAST_PREFIX) || paint(name).is_some()
}

/// The colour of a design that is one of [`painted_cars`].
pub fn paint(name: &str) -> Option<[f32; 3]> {
    painted_cars().zip(PAINTS).find_map(|(known, paint)| (known == name).then_some(paint))
}

/// Reads and rigs any design but a scene's own, on any thread.
pub fn load(source: &Path, cache_folder: Option<&Path>) -> anyhow::Result<Design> {
    let name = source.to_string_lossy();
    let Some(paint) = paint(&name) else {
        return Ok(Design::new(Rig::open(source, cache_folder)?).named(name));
    };
    let mut rig = Rig::open(BUILT_IN.as_ref(), cache_folder)?;
    for material in rig.model.materials.iter_mut().filter(|it| it.name == "paint") {
        material.base_color[..3].copy_from_slice(&paint);
    }
    Ok(Design::new(rig).named(name))
}

pub fn is_built_in_scene(source: &Path) -> bool {
    builtin::scene(source).is_some()
}

/// A built-in scene's name, or a file's whole path.
pub fn scene_name(source: &Path) -> String {
    match is_built_in_scene(source) {
        true => source.to_string_lossy().to_lowercase(),
        false => std::path::absolute(source).as_deref().unwrap_or(source).display().to_string(),
    }
}

/// The file that a save names, or else one of that name in `folder`, to which both may have moved.
pub fn locate(name: &str, folder: &Path) -> PathBuf {
    let beside = folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
    let has_moved = name.contains(['/', '\\']) && !Path::new(name).exists() && beside.exists();
    if has_moved { std::path::absolute(&beside).unwrap_or(beside) } else { name.into() }
}

impl App {
    /// Finds or loads designs by name, and changes nothing. `cast` are the scene's own, and `folder`
    /// is as for [`locate`].
    pub(super) fn find_designs(
        &self,
        names: &DesignNames,
        cast: &[Arc<Design>],
        folder: &Path,
    ) -> anyhow::Result<Designs> {
        let cache = self.folders.cache.as_deref();
        let body = |name: &String| {
            if name.starts_with(CAST_PREFIX) {
                let design = cast.iter().find(|it| it.name() == name).cloned();
                return design.with_context(|| format!("the scene has lost its vehicle `{name}`"));
            }
            match self.stage.design(name.as_ref()) {
                Some(design) => Ok(design),
                None => Ok(Arc::new(load(&locate(name, folder), cache)?.named(name))),
            }
        };
        let prop = |names: &[String; 2]| {
            if let Some(design) = self.stage.prop_designs().filter(|it| it.names == *names).last() {
                return Ok(design.clone());
            }
            let located = names.each_ref().map(|name| locate(name, folder).display().to_string());
            let mut design = load_prop(&located, &self.fx.assets, cache)?;
            design.names.clone_from(names);
            Ok(Arc::new(design))
        };
        Ok(Designs {
            bodies: names.bodies.iter().map(body).collect::<anyhow::Result<_>>()?,
            props: names.props.iter().map(prop).collect::<anyhow::Result<_>>()?,
        })
    }

    /// Uploads those of some designs that the stage lacks, and watches their files.
    pub(super) fn stage_designs(&mut self, designs: &Designs) -> anyhow::Result<()> {
        for design in &designs.bodies {
            self.stage.add_design(&mut self.renderer, design.name().as_ref(), design.clone())?;
            self.reloads.watch(&design.rig().files);
        }
        for design in &designs.props {
            self.stage.add_prop_design(&mut self.renderer, design.clone())?;
        }
        self.watch_props();
        Ok(())
    }
}
