//! The scenery as particles meet it: a tree of boxes that a shader walks without a stack.

use crumple_content::Aabb;
use nalgebra::Point3;

use crate::shared::{NO_TRIANGLE, ObstacleNode, ObstacleTriangle};

type Triangle = [Point3<f32>; 3];

/// Triangles that particles collide with, on screen or off, over a floor that has no edge.
pub struct Obstacles {
    /// Depth first.
    pub(crate) nodes: Vec<ObstacleNode>,
    pub(crate) triangles: Vec<ObstacleTriangle>,
    pub(crate) floor: f32,
}

impl Obstacles {
    /// Builds the tree, which for a large scene is worth another thread. The floor is at y = 0,
    /// or at the lowest corner if that is lower.
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        triangles.retain(|[a, b, c]| (b - a).cross(&(c - a)).norm().is_normal());
        let floor = triangles.as_flattened().iter().map(|corner| corner.y).fold(0.0, f32::min);
        let mut obstacles = Self { nodes: Vec::new(), triangles: Vec::new(), floor };
        if !triangles.is_empty() {
            obstacles.add(&mut triangles);
        }
        obstacles
    }

    fn add(&mut self, triangles: &mut [Triangle]) -> Aabb {
        let index = self.nodes.len();
        self.nodes.push(ObstacleNode::default());
        let (bounds, triangle) = if let [only] = *triangles {
            let [a, b, c] = only.map(|corner| corner.to_homogeneous().into());
            self.triangles.push(ObstacleTriangle { a, b, c });
            (Aabb::from_points(only), self.triangles.len() as u32 - 1)
        } else {
            let middle = |[a, b, c]: &Triangle| a + b.coords + c.coords;
            let (axis, half) = (
                Aabb::from_points(triangles.iter().map(middle)).size().imax(),
                triangles.len() / 2,
            );
            triangles
                .select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            let (low, high) = triangles.split_at_mut(half);
            (self.add(low).union(self.add(high)), NO_TRIANGLE)
        };
        let next = self.nodes.len() as u32;
        self.nodes[index] =
            ObstacleNode { low: bounds.min.into(), next, high: bounds.max.into(), triangle };
        bounds
    }
}
