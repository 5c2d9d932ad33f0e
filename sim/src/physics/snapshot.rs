//! Makes rapier's state fit for use again once it has been read from a file.

use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::prelude::{Collider, ColliderHandle, CollisionPipeline, PhysicsWorld, SharedShape};

use super::Physics;
use crate::hull::{Dispatcher, Hull};

impl Physics {
    /// Keeps only the kinds of state that Crumple makes, and puts back the shapes of dented bodies,
    /// which rapier cannot store. It may panic if rapier did not write the state.
    pub fn revived(self, hulls: Vec<(ColliderHandle, SharedShape)>) -> Self {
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
        physics.slip_in(hulls);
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
    fn slip_in(&mut self, hulls: Vec<(ColliderHandle, SharedShape)>) {
        let mut colliders = self.colliders.clone();
        let unnoticed = colliders.take_modified();
        colliders.take_removed();
        for (handle, hull) in hulls {
            if unnoticed.contains(&handle) {
                self.colliders[handle].set_shape(hull);
                continue;
            }
            colliders[handle].set_shape(hull);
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
