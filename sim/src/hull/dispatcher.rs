//! Has rapier ask [`Contacts`] about the pairs that it knows, and parry about all others.

use std::sync::LazyLock;

use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::{
    ContactData, ContactManifold, ContactManifoldData, Pose, Shape, SharedShape, Vector,
};

use super::Hull;
use super::contacts::Contacts;

/// Rapier takes a workspace as the sign that a pair's manifolds come and go. Only parry can make
/// one that a snapshot can hold, so this is that of two shapes that are far apart.
static WORKSPACE: LazyLock<Option<ContactManifoldsWorkspace>> = LazyLock::new(|| {
    let shape = SharedShape::compound(vec![(Pose::IDENTITY, SharedShape::ball(0.1))]);
    let (mut none, mut workspace) = (Vec::<ContactManifold>::new(), None);
    let apart = Pose::from_translation(Vector::X);
    let made = DefaultQueryDispatcher.contact_manifolds(
        &apart,
        &*shape,
        &*shape,
        0.0,
        &mut none,
        &mut workspace,
    );
    made.ok().and(workspace)
});

pub(crate) struct Dispatcher;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        first_from_second: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let hulls = [first, second].map(|shape| shape.as_shape::<Hull>());
        let floors = [first, second].map(|shape| shape.as_halfspace());
        let mut found = Vec::new();
        let mut contacts = Contacts { first_from_second, prediction, manifolds: &mut found };
        match (hulls, floors) {
            ([Some(first), Some(second)], _) => contacts.between(first, second),
            ([_, Some(hull)], [Some(floor), _]) => contacts.above(floor.normal, hull),
            ([Some(hull), _], [_, Some(floor)]) => {
                Contacts { first_from_second: &first_from_second.inverse(), ..contacts }
                    .above(floor.normal, hull);
                found.iter_mut().for_each(swap_sides);
            }
            _ => {
                return DefaultQueryDispatcher.contact_manifolds(
                    first_from_second,
                    first,
                    second,
                    prediction,
                    manifolds,
                    workspace,
                );
            }
        }
        // Where there are several, rapier carries the impulses over itself.
        if let ([new], [old]) = (&mut found[..], &manifolds[..]) {
            new.match_contacts_using_positions(&old.points, prediction);
        }
        *manifolds = found;
        if workspace.is_none() {
            workspace.clone_from(&WORKSPACE);
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        first_normals: Option<&dyn NormalConstraints>,
        second_normals: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        DefaultQueryDispatcher.contact_manifold_convex_convex(
            pose,
            first,
            second,
            first_normals,
            second_normals,
            prediction,
            manifold,
        )
    }
}

fn swap_sides(manifold: &mut ContactManifold) {
    std::mem::swap(&mut manifold.local_n1, &mut manifold.local_n2);
    manifold.points.iter_mut().for_each(|it| std::mem::swap(&mut it.local_p1, &mut it.local_p2));
}

macro_rules! leave_to_parry {
    ($($name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> Result<$answer, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        })*
    };
}

impl QueryDispatcher for Dispatcher {
    leave_to_parry! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        cast_shapes(
            pose: &Pose, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            a_moves: &NonlinearRigidMotion, a: &dyn Shape, b_moves: &NonlinearRigidMotion,
            b: &dyn Shape, start: f32, end: f32, stops_inside: bool
        ) -> Option<ShapeCastHit>;
    }
}
