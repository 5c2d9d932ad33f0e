//! Chooses which bodies draw their damage. Only the drawing stops for the others.

use std::collections::HashSet;

use crumple_console::settings;
use crumple_content::{Camera, Projection};
use nalgebra::Point3;

use crate::{Body, BodyId, World};

settings! {
    /// How many bodies draw damage, and how far away.
    pub struct CullingSettings {
        /// How far from the camera dents and scratches are drawn. 0: no limit.
        "Crushform.Dents.CullDistance" => dents_distance: f32 = 0.0, range(0.0, 1e9), unit("cm"), saved();
        /// How many bodies draw dents and scratches: those on screen first, then the nearest. 0: no limit.
        "Crushform.Dents.MaxBodies" => dents_bodies: u32 = 0, saved();
        /// How far from the camera dirt is drawn. 0: no limit.
        "Crushform.Dirt.CullDistance" => dirt_distance: f32 = 0.0, range(0.0, 1e9), unit("cm"), saved();
        /// How many bodies draw dirt: those on screen first, then the nearest. 0: no limit.
        "Crushform.Dirt.MaxBodies" => dirt_bodies: u32 = 0, saved();
        /// How far from the camera tyres flatten and bulge. 0: no limit.
        "Crushform.Tyres.CullDistance" => tyres_distance: f32 = 4000.0, range(0.0, 1e9), unit("cm"), saved();
    }
}

/// Seconds between two choices while time runs, so that bodies of equal rank do not flicker.
const INTERVAL: f64 = 0.25;

/// A body as the camera sees it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    /// Which body.
    pub id: BodyId,
    /// The middle of its bounding sphere, in the world.
    pub center: Point3<f32>,
    /// That sphere's radius.
    pub radius: f32,
    /// Whether it has dents or scratches to draw.
    pub is_damaged: bool,
    /// Whether it has dirt to draw.
    pub is_dirty: bool,
}

impl From<&Body> for Sighting {
    fn from(body: &Body) -> Self {
        let bounds = body.damage().grid().bounds;
        Self {
            id: body.id(),
            center: body.world_from_body() * bounds.center(),
            radius: bounds.radius(),
            is_damaged: !body.damage().is_whole(),
            is_dirty: !body.dirt().is_clean(),
        }
    }
}

/// The bodies that one camera draws whole or clean.
#[derive(Clone, Debug, Default)]
pub struct Culling {
    whole: HashSet<BodyId>,
    clean: HashSet<BodyId>,
    settings: CullingSettings,
    chosen_at: f64,
    asked_at: f64,
}

impl Culling {
    /// Chooses among a world's bodies. `aspect` is the image's width over its height.
    pub fn update(
        &mut self,
        world: &World,
        camera: &Camera,
        aspect: f32,
        settings: &CullingSettings,
    ) {
        self.choose(world.bodies().map(Sighting::from), world.time(), camera, aspect, settings);
    }

    /// Chooses among any bodies: a few times a second, and at once when time stands still or
    /// the settings change.
    pub fn choose(
        &mut self,
        bodies: impl Iterator<Item = Sighting>,
        time: f64,
        camera: &Camera,
        aspect: f32,
        settings: &CullingSettings,
    ) {
        let is_running = time > std::mem::replace(&mut self.asked_at, time);
        if is_running && time < self.chosen_at + INTERVAL && *settings == self.settings {
            return;
        }
        (self.chosen_at, self.settings) = (time, settings.clone());
        let rank = |body: Sighting| {
            let center = camera.world_from_view.inverse_transform_point(&body.center);
            let is_off_screen = !is_on_screen(center, body.radius, camera.projection, aspect);
            (is_off_screen, center.coords.norm(), body)
        };
        let mut ranked: Vec<_> = bodies.map(rank).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let culled = |has_any: fn(&Sighting) -> bool, centimetres: f32, max_bodies: u32| {
            let (mut drawn, mut culled) = (0, HashSet::new());
            // One with nothing to draw takes no place, but is culled too, so that it gathers no dirt.
            for (_, distance, body) in &ranked {
                let is_near = centimetres == 0.0 || distance * 100.0 <= centimetres;
                if is_near && (max_bodies == 0 || drawn < max_bodies) {
                    drawn += u32::from(has_any(body));
                } else {
                    culled.insert(body.id);
                }
            }
            culled
        };
        self.whole = culled(|it| it.is_damaged, settings.dents_distance, settings.dents_bodies);
        self.clean = culled(|it| it.is_dirty, settings.dirt_distance, settings.dirt_bodies);
    }

    /// Whether a body's dents and scratches are drawn.
    pub fn draws_dents(&self, body: BodyId) -> bool {
        !self.whole.contains(&body)
    }

    /// Whether the tyres of a body that is `distance` metres from the camera change their shape.
    pub fn draws_tyres(&self, distance: f32) -> bool {
        self.settings.tyres_distance == 0.0 || distance * 100.0 <= self.settings.tyres_distance
    }

    /// The bodies whose dirt is not drawn, for [`World::freeze_dirt`].
    pub fn drawn_clean(&self) -> impl Iterator<Item = BodyId> {
        self.clean.iter().copied()
    }

    /// Whether a body's dirt is drawn.
    pub fn draws_dirt(&self, body: BodyId) -> bool {
        !self.clean.contains(&body)
    }
}

/// Whether a sphere in view space reaches into the image.
fn is_on_screen(center: Point3<f32>, radius: f32, projection: Projection, aspect: f32) -> bool {
    let (half_height, slope) = match projection {
        Projection::Perspective { y_fov, .. } => (0.0, (y_fov / 2.0).tan()),
        Projection::Orthographic { half_height, .. } => (half_height, 0.0),
    };
    let is_within = |at: f32, scale: f32| {
        at.abs() <= scale * (half_height - slope * center.z) + radius * (scale * slope).hypot(1.0)
    };
    center.z < radius && is_within(center.x, aspect) && is_within(center.y, 1.0)
}
