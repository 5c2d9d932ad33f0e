//! The scene's own models: drawn and animated, but not simulated.

use std::sync::Arc;

use crumple_content::{Model, Node, Playback};
use crumple_renderer::{Attachment, Error, Instance, Renderer};
use nalgebra::Matrix4;

use super::description::Description;
use super::gpu_model::GpuModel;
use super::wrecks::{self, Wrecks};

/// A model and everywhere that it stands.
pub(super) struct Fixture {
    pub model: Arc<Model>,
    pub playback: Playback,
    pub places: Vec<Matrix4<f32>>,
    /// Whether its camera and sun are the scene's.
    pub directs: bool,
    pub wrecks: Wrecks,
}

impl Fixture {
    pub fn new(model: Arc<Model>, is_wrecked: &impl Fn(&Node) -> bool) -> Self {
        let playback = Playback::new(&model, |node| wrecks::is_root(&model, node, is_wrecked));
        let wrecks = Wrecks::new(&model, &playback, is_wrecked);
        Self { model, playback, places: Vec::new(), directs: false, wrecks }
    }
}

/// Fixtures that are on the GPU.
pub(super) struct Scenery(pub Vec<(Fixture, GpuModel)>);

impl Scenery {
    /// Uploads all of the fixtures, or none.
    pub fn upload(renderer: &mut Renderer, fixtures: Vec<Fixture>) -> Result<Self, Error> {
        let mut scenery = Self(Vec::new());
        for fixture in fixtures {
            match GpuModel::upload(renderer, &fixture.model, &fixture.playback.assemblies) {
                Ok(gpu) => scenery.0.push((fixture, gpu)),
                Err(error) => {
                    scenery.release(renderer);
                    return Err(error);
                }
            }
        }
        Ok(scenery)
    }

    pub fn release(self, renderer: &mut Renderer) {
        self.0.into_iter().for_each(|(_, gpu)| renderer.remove_model(gpu.id));
    }

    pub fn director(&self) -> Option<&Playback> {
        self.0.iter().find(|(fixture, _)| fixture.directs).map(|(fixture, _)| &fixture.playback)
    }

    /// Adds everything as it stands at the description's time.
    pub fn describe<'a>(&'a self, description: &mut Description<'a>) {
        for (fixture, gpu) in &self.0 {
            let pose = fixture.playback.pose(description.time);
            if fixture.directs {
                description.camera = pose.camera.unwrap_or(description.camera);
                description.sun = pose.sun.unwrap_or(description.sun);
            }
            let first_body = fixture.wrecks.describe(description);
            for world_from_model in &fixture.places {
                let groups = fixture.playback.groups.iter().zip(&pose.model_from_groups);
                let instances = groups.enumerate().map(|(index, (group, model_from_group))| {
                    let attachment = fixture.wrecks.attachment(index);
                    Instance {
                        assembly: gpu.assemblies[group.assembly],
                        world_from_local: world_from_model * model_from_group,
                        attachment: attachment
                            .map(|it| Attachment { body: first_body + it.body, ..it }),
                    }
                });
                description.instances.extend(instances);
            }
        }
    }
}
