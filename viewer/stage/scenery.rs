//! The scene's own models: drawn and animated, but not simulated.

use std::sync::Arc;

use crumple_content::{Aabb, Model, Node, PlacedModel, Playback, Pose, Scene};
use crumple_renderer::{AssemblyId, Attachment, Error, Figure, Instance, Renderer};
use rayon::prelude::*;

use super::description::Description;
use super::gpu_model::GpuModel;
use super::wrecks::{self, Wrecks};

/// Fewer poses than this are worked out sooner than another thread wakes.
const POSES_FOR_A_THREAD: usize = 32;

/// A model and everywhere that it stands.
pub(super) struct Fixture {
    pub model: Arc<Model>,
    /// Indices into the scene's models.
    pub places: Vec<usize>,
    pub wrecks: Wrecks,
    pub playback: Playback,
    assembly_bounds: Vec<Aabb>,
    /// For each place in turn, its own copy of each group that deforms.
    posables: Vec<AssemblyId>,
}

impl Fixture {
    pub fn new(model: Arc<Model>, is_wrecked: &impl Fn(&Node) -> bool) -> Self {
        let playback = Playback::new(&model, |node| wrecks::is_root(&model, node, is_wrecked));
        let wrecks = Wrecks::new(&model, &playback, is_wrecked);
        let assembly_bounds = playback.assemblies.iter().map(|it| it.bounds(&model)).collect();
        Self { model, places: Vec::new(), wrecks, playback, assembly_bounds, posables: Vec::new() }
    }

    fn upload(&mut self, renderer: &mut Renderer) -> Result<GpuModel, Error> {
        let gpu = GpuModel::upload(renderer, &self.model, &self.playback.assemblies)?;
        let Playback { groups, assemblies, .. } = &self.playback;
        let deforming: Vec<_> = groups.iter().filter(|group| group.posture.is_some()).collect();
        let copies = self.places.iter().flat_map(|_| &deforming);
        let copies = copies.map(|group| renderer.add_posable(gpu.id, &assemblies[group.assembly]));
        self.posables =
            copies.collect::<Result<_, _>>().inspect_err(|_| renderer.remove_model(gpu.id))?;
        Ok(gpu)
    }

    fn describe<'a>(&'a self, gpu: &GpuModel, scene: &Scene, description: &mut Description<'a>) {
        let time = description.time;
        let perform = |&place: &usize| self.playback.perform(&scene.models[place].act, time);
        let poses: Vec<_> =
            self.places.par_iter().with_min_len(POSES_FOR_A_THREAD).map(perform).collect();
        let first_body = self.wrecks.describe(description);
        let mut posables = self.posables.iter().copied();
        for (&place, pose) in self.places.iter().zip(poses) {
            let placed @ PlacedModel { world_from_model, .. } = &scene.models[place];
            if scene.director == Some(place) {
                description.camera = pose.camera.unwrap_or(description.camera);
                description.sun = pose.sun.unwrap_or(description.sun);
            }
            description.lamps.extend(pose.lamps.iter().map(|it| it.transformed(world_from_model)));
            let figure = gpu
                .materials
                .iter()
                .any(|it| it.stylized.is_some())
                .then(|| self.figure(placed, &pose));
            for (index, group) in self.playback.groups.iter().enumerate() {
                let posed = group
                    .posture
                    .and_then(|it| Some((posables.next()?, pose.postures[it].clone())));
                let attachment = self.wrecks.attachment(index);
                description.instances.push(Instance {
                    assembly: posed.as_ref().map_or(gpu.assemblies[group.assembly], |it| it.0),
                    world_from_local: world_from_model * pose.model_from_groups[index],
                    attachment: attachment
                        .map(|it| Attachment { body: first_body + it.body, ..it }),
                    figure,
                });
                description.postures.extend(posed);
            }
        }
    }

    /// The box round it in a pose, in the model's space.
    pub fn bounds(&self, pose: &Pose) -> Aabb {
        self.playback.bounds(pose, &self.assembly_bounds)
    }

    fn figure(&self, placed: &PlacedModel, pose: &Pose) -> Figure {
        let bounds = self.bounds(pose).transformed(&placed.world_from_model);
        Figure { heights: [bounds.min.y, bounds.max.y], is_enemy: placed.is_enemy }
    }
}

/// Fixtures that are on the GPU.
pub(super) struct Scenery(pub Vec<(Fixture, GpuModel)>);

impl Scenery {
    /// Uploads all of the fixtures, or none.
    pub fn upload(renderer: &mut Renderer, fixtures: Vec<Fixture>) -> Result<Self, Error> {
        let mut scenery = Self(Vec::new());
        for mut fixture in fixtures {
            match fixture.upload(renderer) {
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

    /// What draws one of the scene's models.
    pub fn fixture(&self, place: usize) -> Option<&(Fixture, GpuModel)> {
        self.0.iter().find(|(fixture, _)| fixture.places.binary_search(&place).is_ok())
    }

    /// The pose of the model whose camera and sun are the scene's.
    pub fn director(&self, scene: &Scene, time: f64) -> Option<Pose> {
        let place = scene.director?;
        let (fixture, _) = self.fixture(place)?;
        Some(fixture.playback.perform(&scene.models[place].act, time))
    }

    /// Adds everything as it stands at the description's time.
    pub fn describe<'a>(&'a self, scene: &Scene, description: &mut Description<'a>) {
        self.0.iter().for_each(|(fixture, gpu)| fixture.describe(gpu, scene, description));
    }
}
