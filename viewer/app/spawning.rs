//! Makes bodies from files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crumple_content::rig::BUILT_IN;
use crumple_sim::{BodyId, Design};
use nalgebra::{Point3, Vector3};

use super::App;
pub use super::catalog::load;

/// The one name that a design goes by, however its path was spelled.
pub fn source(path: &Path) -> PathBuf {
    if path.as_os_str().eq_ignore_ascii_case(BUILT_IN) {
        return BUILT_IN.into();
    }
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl App {
    /// The design of `source`, which is loaded unless a body already has it.
    pub(super) fn design(&mut self, source: &Path) -> anyhow::Result<Arc<Design>> {
        match self.stage.design(source) {
            Some(design) => Ok(design),
            None => self.add_design(source, load(source, self.folders.cache.as_deref())?),
        }
    }

    /// Uploads a design, watches its files, and tells the user what rigging it found.
    pub(super) fn add_design(
        &mut self,
        source: &Path,
        design: Design,
    ) -> anyhow::Result<Arc<Design>> {
        let design = self.stage.add_design(&mut self.renderer, source, design)?;
        let rig = design.rig();
        self.reloads.watch(&rig.files);
        rig.notes.iter().for_each(|note| log::info!("{}: {note}", rig.model.name));
        Ok(design)
    }

    /// Sets a body down, turned by `yaw` radians.
    pub(super) fn spawn(
        &mut self,
        design: Arc<Design>,
        position: Point3<f32>,
        yaw: f32,
    ) -> anyhow::Result<BodyId> {
        let body = self.stage.world.spawn(design, position, yaw);
        Ok(body.inspect_err(|_| self.stage.drop_unused_designs(&mut self.renderer))?)
    }

    /// Sets a body down in the first clear place between the camera's pivot and its right.
    pub(super) fn spawn_in_view(&mut self, design: Arc<Design>) -> anyhow::Result<BodyId> {
        let right = self.stage.view().world_from_view * Vector3::x();
        let step =
            Vector3::new(right.x, 0.0, right.z).try_normalize(1e-3).unwrap_or(Vector3::x()) / 2.0;
        let pivot = self.stage.free_view().pivot();
        let mut places = (0..1000_u16).map(|steps| pivot + step * f32::from(steps));
        let is_vacant = self.stage.world.vacancy(&design);
        let place = places.find(|&it| is_vacant(it));
        self.spawn(design, place.unwrap_or(pivot), 0.0)
    }
}
