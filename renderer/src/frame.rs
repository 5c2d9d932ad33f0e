//! The plain description of one frame: all that the renderer knows of the world.

use crumple_content::{Aabb, Camera, Decal, Lamp, Posture, Ripple, Sky, Spacer, Sun};
use nalgebra::{Matrix4, Point3, Vector3};

use crate::{DirtOrder, Pane, Particles, WheelDirt};

/// A model whose geometry, materials and images are on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelId(pub(crate) u32);

/// An assembly of a model that is on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AssemblyId(pub(crate) u32);

/// Everything to draw.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// Simulated seconds, which move the water.
    pub time: f64,
    /// The point of view.
    pub camera: Camera,
    /// The light that casts shadows.
    pub sun: Sun,
    /// The background and the ambient light.
    pub sky: &'a Sky,
    /// Point and spot lights. Of those in view, the nearest 1,024 shine.
    pub lamps: &'a [Lamp],
    /// New shapes for assemblies from [`add_posable`](crate::Renderer::add_posable). One that is
    /// not listed keeps its last.
    pub postures: &'a [(AssemblyId, Posture)],
    /// The things in the world.
    pub instances: &'a [Instance],
    /// The damage that instances refer to.
    pub bodies: &'a [Body<'a>],
    /// The broken panes of those bodies, in the order of their bodies.
    pub panes: &'a [Pane],
    /// How the layers of dirt stack.
    pub dirt_order: DirtOrder,
    /// Dust, sparks, shards and the like.
    pub particles: Particles<'a>,
    /// What lies on water, or disturbs it.
    pub water: WaterDetails<'a>,
    /// The moment that motion blur measures from. With none, nothing is blurred.
    pub earlier: Option<Earlier<'a>>,
    /// Lines drawn over the world, for debug views.
    pub lines: &'a [Line],
    /// A user interface drawn over the finished picture.
    pub overlay: Option<&'a Overlay>,
}

impl<'a> Frame<'a> {
    /// An empty world, to fill in with `Frame { instances, ..Frame::new(..) }`.
    pub fn new(camera: Camera, sun: Sun, sky: &'a Sky) -> Self {
        Self {
            time: 0.0,
            camera,
            sun,
            sky,
            lamps: &[],
            postures: &[],
            instances: &[],
            bodies: &[],
            panes: &[],
            dirt_order: DirtOrder::default(),
            particles: Particles::default(),
            water: WaterDetails::default(),
            earlier: None,
            lines: &[],
            overlay: None,
        }
    }
}

/// What all the water of a frame shares.
#[derive(Clone, Copy, Default)]
pub struct WaterDetails<'a> {
    /// Spaces that are cut out of it.
    pub spacers: &'a [Spacer],
    /// Pictures on it, from the lowest to the highest.
    pub decals: &'a [Decal],
    /// Rings on it, oldest first.
    pub ripples: &'a [Ripple],
}

/// Where things were a sixtieth of a second before a frame.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    /// The point of view.
    pub camera: Camera,
    /// One for each of [`Frame::instances`]. Those that have none stood still.
    pub world_from_locals: &'a [Matrix4<f32>],
}

/// An assembly at a place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// What is drawn.
    pub assembly: AssemblyId,
    /// Where. It may scale and mirror.
    pub world_from_local: Matrix4<f32>,
    /// The body whose dents and dirt it shows.
    pub attachment: Option<Attachment>,
    /// The character that it is a part of. With none, it counts as a whole one.
    pub figure: Option<Figure>,
}

impl Instance {
    /// One that is undamaged, and a whole thing by itself.
    pub fn new(assembly: AssemblyId, world_from_local: Matrix4<f32>) -> Self {
        Self { assembly, world_from_local, attachment: None, figure: None }
    }
}

/// What the character master needs to know of a whole character.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// The heights of its lowest and highest points, as it is posed.
    pub heights: [f32; 2],
    /// Which rim it has, in place of the material's choice.
    pub is_enemy: Option<bool>,
}

/// An instance's place on a body.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// An index into [`Frame::bodies`].
    pub body: usize,
    /// Where the instance sits on the undamaged body, wherever it has swung or rolled since.
    pub body_from_local: Matrix4<f32>,
    /// Whether dents bend it. A wheel takes dirt, but keeps its shape.
    pub bends: bool,
    /// How the road flattens it, if it is a wheel.
    pub tyre: Option<Tyre>,
    /// Its own dirt, in place of the body's.
    pub wheel_dirt: Option<WheelDirt>,
}

/// A tyre about the origin of its instance, with its axle along X.
#[derive(Clone, Copy, Debug)]
pub struct Tyre {
    /// To the tread where that is round, in metres.
    pub radius: f32,
    /// The shortest way from the hub to the road, in the world. The tread is flat where this is
    /// shorter than the radius.
    pub to_road: Vector3<f32>,
}

/// The damage of one body, on a grid of nodes in the body's own space, in metres.
///
/// Node (x, y, z) is at index `x + resolution[0] * (z + resolution[2] * y)`.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Tells this body from all others, from frame to frame.
    pub id: u64,
    /// The first node is at `bounds.min`, the last at `bounds.max`.
    pub bounds: Aabb,
    /// Nodes along X, Y and Z, at least two each.
    pub resolution: [u32; 3],
    /// How far each node has moved. `None` draws the body whole.
    pub dents: Option<NodeData<'a, [f32; 3]>>,
    /// Each node's cover of dust, mud, snow and wet, 0 to 65535. `None` draws the body clean.
    pub dirt: Option<NodeData<'a, [u16; 4]>>,
    /// Each node's rank of those channels, in two bits each from the lowest: the higher lies on top.
    /// `None` keeps the fixed order.
    pub dirt_ranks: Option<NodeData<'a, u8>>,
    /// Each node's scratch cover, 0 to 255, and the direction of the scratches: 0 runs along
    /// the body and 255 across it. `None` draws no scratches.
    pub scratches: Option<NodeData<'a, [u8; 2]>>,
}

/// One value for each node of a body.
#[derive(Clone, Copy, Debug)]
pub struct NodeData<'a, T> {
    /// The values are uploaded only when this differs from the last frame's.
    pub version: u64,
    /// The values.
    pub values: &'a [T],
}

/// A line one pixel wide, which nothing hides.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Its ends, in world space.
    pub ends: [Point3<f32>; 2],
    /// sRGB and alpha.
    pub color: [u8; 4],
}

/// Textured triangles in screen space, as an immediate-mode UI library makes them.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// Drawn in order.
    pub meshes: Vec<OverlayMesh>,
}

/// Triangles that share a texture and a clip rectangle.
#[derive(Clone, Debug)]
pub struct OverlayMesh {
    /// The key given to [`Renderer::set_overlay_texture`](crate::Renderer::set_overlay_texture).
    pub texture: u64,
    /// Left, top, right and bottom, in pixels.
    pub clip: [f32; 4],
    /// The corners.
    pub vertices: Vec<OverlayVertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// A corner of an overlay triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct OverlayVertex {
    /// Pixels from the top left.
    pub position: [f32; 2],
    /// Texture coordinates.
    pub uv: [f32; 2],
    /// sRGB with premultiplied alpha.
    pub color: [u8; 4],
}
