//! The things on the stage that a user can point at: what they are, where, and how large.

use crumple_content::{Aabb, Assembly, Entry, Model, Stance};
use crumple_sim::{Body, BodyId, Prop, Ray};
use nalgebra::{Isometry3, Matrix4, Vector3};

use super::Stage;

/// A pool's rim reaches this far beyond its basin, in metres.
const RIM: f32 = 0.6;

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    /// A vehicle or a breakable prop.
    Body(BodyId),
    /// All that one table of the scene lays down.
    Scenery(Entry),
}

/// What a ray meets first.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// What it belongs to.
    pub object: Object,
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The name of the material there.
    pub material: String,
}

impl Stage {
    /// The vehicles, the props and then the scenery.
    pub fn objects(&self) -> Vec<Object> {
        let bodies = self.world.bodies().map(Body::id).chain(self.world.props().map(Prop::id));
        let mut entries: Vec<_> = self.scene.models.iter().map(|placed| placed.entry).collect();
        entries.dedup();
        entries.extend((0..self.scene.basins.len()).map(Entry::Pool));
        bodies.map(Object::Body).chain(entries.into_iter().map(Object::Scenery)).collect()
    }

    /// The body of each of the scene's vehicles and of each of its props, in the order of its file.
    pub fn scene_bodies(&self) -> [Vec<Option<BodyId>>; 2] {
        [self.roles.iter().map(|role| role.body).collect(), self.yard.placed.1.clone()]
    }

    /// The indices of the scene's models that draw an entry.
    pub fn places(&self, entry: Entry) -> impl Iterator<Item = usize> {
        let entry = if matches!(entry, Entry::Pool(_)) { Entry::Ground } else { entry };
        (0..)
            .zip(&self.scene.models)
            .filter(move |(_, it)| it.entry == entry)
            .map(|(index, _)| index)
    }

    /// Where an object stands now, if it exists. A body counts as upright.
    pub fn stance(&self, object: Object) -> Option<Stance> {
        match object {
            Object::Body(id) => {
                let pose = self.body_frame(id)?.0;
                let nose = pose * Vector3::z();
                let yaw = nose.x.atan2(nose.z).to_degrees();
                Some(Stance { position: pose.translation.into(), yaw, ..Stance::default() })
            }
            Object::Scenery(Entry::Pool(index)) => {
                let middle = self.scene.basins.get(index)?.bounds.center();
                Some(Stance { position: [middle.x, 0.0, middle.z], ..Stance::default() })
            }
            Object::Scenery(entry) => Some(self.scene.models[self.places(entry).next()?].stance),
        }
    }

    /// A box round an object, and the transform from the box's space to the world.
    pub fn outline(&self, object: Object) -> Option<(Aabb, Matrix4<f32>)> {
        let entry = match object {
            Object::Body(id) => {
                return self.body_frame(id).map(|(pose, bounds)| (bounds, pose.to_homogeneous()));
            }
            Object::Scenery(Entry::Pool(index)) => {
                return Some((self.scene.basins.get(index)?.bounds, Matrix4::identity()));
            }
            Object::Scenery(entry) => entry,
        };
        let place = self.places(entry).next()?;
        let (first, (fixture, _)) = (&self.scene.models[place], self.scenery.fixture(place)?);
        let own = fixture.bounds(&fixture.playback.perform(&first.act, self.world.time()));
        let first_from_world = first.world_from_model.try_inverse()?;
        let copies =
            self.places(entry).map(|it| first_from_world * self.scene.models[it].world_from_model);
        Some((copies.map(|it| own.transformed(&it)).reduce(Aabb::union)?, first.world_from_model))
    }

    /// What a ray in the world meets first. Dents and skins are left out of account.
    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        let mut hits = Vec::new();
        let mut try_on = |object, model: &Model, assembly: &Assembly, world_from_local| {
            hits.extend(cast(ray, model, assembly, world_from_local).map(
                |(distance, material)| Pick {
                    object,
                    distance,
                    material: model.materials[material].name.clone(),
                },
            ));
        };
        for body in self.world.bodies() {
            let rig = body.design().rig();
            for it in body.placements() {
                let (assembly, pose) = (&rig.groups[it.group].assembly, it.world_from_local);
                try_on(Object::Body(body.id()), &rig.model, assembly, pose.to_homogeneous());
            }
        }
        for prop in self.world.props() {
            let fractured = prop.design().fractured();
            for (fragment, pose) in self.world.prop_placements(prop, 1.0) {
                let piece = fragment.map_or(&fractured.whole, |index| &fractured.fragments[index]);
                try_on(Object::Body(prop.id()), &fractured.model, &piece.assembly, pose);
            }
        }
        for (fixture, _) in &self.scenery.0 {
            for placed in fixture.places.iter().map(|&place| &self.scene.models[place]) {
                let pose = fixture.playback.perform(&placed.act, self.world.time());
                for (group, model_from_group) in
                    fixture.playback.groups.iter().zip(pose.model_from_groups)
                {
                    let (object, assembly) = (
                        Object::Scenery(placed.entry),
                        &fixture.playback.assemblies[group.assembly],
                    );
                    try_on(
                        object,
                        &fixture.model,
                        assembly,
                        placed.world_from_model * model_from_group,
                    );
                }
            }
        }
        let nearest = hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(self.tell_pools_from_ground(nearest, ray))
    }

    fn tell_pools_from_ground(&self, pick: Pick, ray: Ray) -> Pick {
        let point = (ray.origin + ray.direction * pick.distance).xz();
        let holds_point = |bounds: Aabb| {
            (point - bounds.center().xz()).abs() < (bounds.size().xz() / 2.0).add_scalar(RIM)
        };
        match self.scene.basins.iter().position(|basin| holds_point(basin.bounds)) {
            Some(index) if pick.object == Object::Scenery(Entry::Ground) => {
                Pick { object: Object::Scenery(Entry::Pool(index)), ..pick }
            }
            _ => pick,
        }
    }

    /// The pose of a vehicle or a prop, and its box in its own space.
    fn body_frame(&self, id: BodyId) -> Option<(Isometry3<f32>, Aabb)> {
        let of_prop = |it: &Prop| (it.world_from_prop(), it.design().fractured().bounds);
        let of_body = |it: &Body| (it.pose_at(self.blend), it.design().rig().bounds);
        self.world.body(id).map(of_body).or_else(|_| self.world.prop(id).map(of_prop)).ok()
    }
}

fn cast(
    ray: Ray,
    model: &Model,
    assembly: &Assembly,
    world_from_local: Matrix4<f32>,
) -> Option<(f32, usize)> {
    let local_from_world = world_from_local.try_inverse()?;
    let origin = local_from_world.transform_point(&ray.origin);
    assembly.cast(model, origin, local_from_world.transform_vector(&ray.direction))
}
