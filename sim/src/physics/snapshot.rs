//! Makes rapier's state fit to be written to a file, and fit for use again once it has been read.

use rapier3d::data::HasModifiedFlag;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::prelude::{Collider, ColliderHandle, CollisionPipeline, PhysicsWorld, SharedShape};

use super::Physics;
use crate::hull::{Dispatcher, Hull};

impl Physics {
    /// A copy to be written, without the shapes of these colliders, which the reader has too.
    pub fn without_shapes(&self, colliders: impl Iterator<Item = ColliderHandle>) -> Self {
        let (mut copy, blank) = (self.clone(), SharedShape::ball(1.0));
        copy.slip_in(colliders.map(|handle| (handle, blank.clone())));
        copy
    }

    /// Keeps only the kinds of state that Crumple makes, and puts back the shapes that were left out
    /// or that rapier cannot store. It may panic if rapier did not write the state.
    pub fn revived(self, shapes: impl Iterator<Item = (ColliderHandle, SharedShape)>) -> Self {
        let PhysicsWorld {
            islands,
            broad_phase,
            mut narrow_phase,
            bodies,
            colliders,
            impulse_joints,
            ..
        } = self.0;
        narrow_phase.set_query_dispatcher(Dispatcher);
        let mut physics = Self(PhysicsWorld {
            islands,
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            impulse_joints,
            ..Self::default().0
        });
        physics.slip_in(shapes);
        physics
    }

    /// Whether its trees and lists all come to an end. A loop would hang rapier or overflow its stack.
    pub fn has_no_loops(&self) -> bool {
        let pairs = self.narrow_phase.contact_pairs().count();
        let is_finite = |(handle, collider): (ColliderHandle, &Collider)| {
            let shape = collider.shape();
            let tree = shape.as_composite_shape().filter(|_| shape.as_shape::<Hull>().is_none());
            tree.is_none_or(|it| is_a_tree(it.bvh()))
                && self.narrow_phase.contact_pairs_with(handle).nth(pairs).is_none()
        };
        is_a_tree(self.query_pipeline().bvh) && self.colliders.iter().all(is_finite)
    }

    /// Uses every part of the state, and so panics if it is not sound.
    pub fn try_out(mut self) {
        self.step();
        let handles: Vec<_> = self.bodies.iter().map(|(handle, _)| handle).collect();
        handles.iter().for_each(|&handle| self.bodies[handle].wake_up(true));
        self.step();
        handles.into_iter().for_each(|handle| _ = self.remove_body(handle));
        self.step();
    }

    /// Rapier wakes a body whose shape is set, and finds its contacts afresh, which the saved world
    /// did not do. So each collider has its shape set in an empty world, which takes notice instead.
    fn slip_in(&mut self, shapes: impl Iterator<Item = (ColliderHandle, SharedShape)>) {
        let mut colliders = self.colliders.clone();
        colliders.take_modified();
        colliders.take_removed();
        for (handle, shape) in shapes {
            if colliders[handle].has_modified_flag() {
                self.colliders[handle].set_shape(shape);
                continue;
            }
            colliders[handle].set_shape(shape);
            let PhysicsWorld { islands, broad_phase, narrow_phase, bodies, .. } =
                &mut PhysicsWorld::new();
            CollisionPipeline::new().step(
                0.0,
                islands,
                broad_phase,
                narrow_phase,
                bodies,
                &mut colliders,
                &(),
                &(),
            );
            self.colliders[handle] = colliders[handle].clone();
        }
    }
}

fn is_a_tree(tree: &Bvh) -> bool {
    const MAX_LEAVES: u32 = 1 << 24;
    let mut visits_left = 2 * tree.leaf_count().min(MAX_LEAVES) + 2;
    tree.traverse(|_| {
        visits_left -= 1;
        if visits_left == 0 { TraversalAction::EarlyExit } else { TraversalAction::Continue }
    });
    visits_left > 0
}
