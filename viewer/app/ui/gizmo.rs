//! The mark of the selection in the picture, and the handles that move and turn it.

use std::f32::consts::TAU;

use crumple_content::{Aabb, Camera, Stance};
use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2};
use nalgebra::{Matrix4, Point3, Vector3};

use super::theme;
use crate::app::editor::Freedom;
use crate::app::{App, logging};
use crate::{pixel_of, ray_through};

/// How long an arrow looks from the side, and the radius of a handle, in points.
const ARROW: f32 = 84.0;
const GRIP: f32 = 7.0;
/// The radius of the ring, in arrows.
const RING: f32 = 1.35;
const RING_SEGMENTS: u8 = 48;
/// The share of each edge of the box that is drawn, from each end.
const BRACKET: f32 = 0.2;
/// Lines are cut off this far in front of the camera, in metres.
const NEAR: f32 = 0.05;
/// A handle that is dragged towards the horizon stops this far from the camera, in metres.
const REACH: f32 = 500.0;

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    /// Slides along X, Y or Z.
    Axis(usize),
    /// Slides over the ground.
    Middle,
    Yaw,
}

#[derive(Default)]
pub struct Gizmo {
    /// The stance at the start of a drag, and the point that was grabbed.
    grab: Option<(Stance, Point3<f32>)>,
}

impl Gizmo {
    pub fn show(&mut self, ui: &Ui, picture: Rect, app: &mut App) -> Option<()> {
        let object = app.selection()?;
        let (stance, freedom) = (app.stance(object)?, Freedom::of(object));
        let pen = Pen {
            painter: ui.painter_at(picture),
            camera: app.stage.view(),
            size: app.size,
            scale: ui.pixels_per_point(),
        };
        app.stage
            .outline(object)
            .map(|(bounds, world_from_local)| pen.brackets(bounds, &world_from_local))?;

        let origin = Point3::from(stance.position);
        let length = ARROW * pen.metres_per_point(origin)?;
        for (index, handle) in Handle::all(freedom).enumerate() {
            let Some(at) = handle.draw(&pen, stance, length).filter(|&at| picture.contains(at))
            else {
                continue;
            };
            let area = Rect::from_center_size(at, Vec2::splat(3.0 * GRIP));
            let grip = ui
                .interact(area, ui.scope_id().with(("handle", index)), Sense::DRAG)
                .on_hover_cursor(CursorIcon::Grab);
            let color =
                if grip.hovered() || grip.dragged() { Color32::WHITE } else { handle.color() };
            pen.painter.circle(at, GRIP, color, Stroke::new(1.5, theme::WELL));
            if grip.drag_started() {
                let pressed = ui.input(|it| it.pointer.press_origin())?;
                self.grab = handle.under(&pen, pressed, origin).map(|point| (stance, point));
            }
            if grip.dragged() && grip.drag_delta() != Vec2::ZERO {
                let (start, from) = self.grab?;
                let to = handle.under(&pen, grip.interact_pointer_pos()?, start.position.into())?;
                if let Err(error) = app.move_object(object, handle.moved(start, from, to)) {
                    log::error!("{}", logging::describe(&error));
                    self.grab = None;
                }
            }
        }
        Some(())
    }
}

impl Handle {
    fn all(freedom: Freedom) -> impl Iterator<Item = Self> {
        let needs = [
            (Self::Yaw, Freedom::Turns),
            (Self::Axis(0), Freedom::Slides),
            (Self::Axis(1), Freedom::Free),
            (Self::Axis(2), Freedom::Slides),
            (Self::Middle, Freedom::Slides),
        ];
        needs.into_iter().filter(move |(_, least)| freedom >= *least).map(|(handle, _)| handle)
    }

    fn color(self) -> Color32 {
        match self {
            Self::Axis(axis) => theme::AXES[axis],
            Self::Middle => theme::TEXT,
            Self::Yaw => theme::WARNING,
        }
    }

    /// Draws its line, and returns where it is gripped.
    fn draw(self, pen: &Pen, stance: Stance, length: f32) -> Option<Pos2> {
        let origin = Point3::from(stance.position);
        let on_ring =
            |turn: f32| origin + Vector3::new(turn.sin(), 0.0, turn.cos()) * RING * length;
        match self {
            Self::Axis(axis) => {
                pen.line([origin, origin + Vector3::ith(axis, length)], self.color())
            }
            Self::Middle => pen.project(origin),
            Self::Yaw => {
                let start = stance.yaw.to_radians();
                let corner =
                    |step: u8| on_ring(start + TAU * f32::from(step) / f32::from(RING_SEGMENTS));
                (0..RING_SEGMENTS)
                    .for_each(|step| _ = pen.line([step, step + 1].map(corner), self.color()));
                pen.project(on_ring(start))
            }
        }
    }

    /// The point under the pointer on the line, or the level plane, through `origin` that it follows.
    fn under(self, pen: &Pen, pointer: Pos2, origin: Point3<f32>) -> Option<Point3<f32>> {
        let (eye, ray) = ray_through(&pen.camera, (pointer * pen.scale).into(), pen.size);
        let normal = match self {
            Self::Axis(axis) => ray - Vector3::ith(axis, ray[axis]),
            Self::Middle | Self::Yaw => Vector3::y(),
        };
        let distance = (origin - eye).dot(&normal) / ray.dot(&normal);
        (0.0..REACH).contains(&distance).then(|| eye + ray * distance)
    }

    fn moved(self, start: Stance, from: Point3<f32>, to: Point3<f32>) -> Stance {
        let (origin, shift) = (Point3::from(start.position), to - from);
        let heading =
            |point: Point3<f32>| (point.x - origin.x).atan2(point.z - origin.z).to_degrees();
        let slid = |shift: Vector3<f32>| Stance { position: (origin + shift).into(), ..start };
        match self {
            Self::Axis(axis) => slid(Vector3::ith(axis, shift[axis])),
            Self::Middle => slid(Vector3::new(shift.x, 0.0, shift.z)),
            Self::Yaw => Stance { yaw: (start.yaw + heading(to) - heading(from)).round(), ..start },
        }
    }
}

/// Draws what is in the world over the picture.
struct Pen {
    painter: Painter,
    camera: Camera,
    size: [u32; 2],
    /// Pixels for each point.
    scale: f32,
}

impl Pen {
    fn depth(&self, point: Point3<f32>) -> f32 {
        -self.camera.world_from_view.inverse_transform_point(&point).z
    }

    fn project(&self, point: Point3<f32>) -> Option<Pos2> {
        let in_view = self.camera.world_from_view.inverse_transform_point(&point);
        let pixel = Pos2::from(pixel_of(self.camera.projection, in_view, self.size));
        (self.depth(point) > NEAR / 2.0).then_some(pixel / self.scale)
    }

    fn metres_per_point(&self, at: Point3<f32>) -> Option<f32> {
        let beside = at + self.camera.world_from_view * Vector3::x();
        Some(1.0 / self.project(at)?.distance(self.project(beside)?))
    }

    /// Returns where its second end is seen.
    fn line(&self, [from, to]: [Point3<f32>; 2], color: Color32) -> Option<Pos2> {
        let clipped = |end: Point3<f32>, other: Point3<f32>| {
            let (own, others) = (self.depth(end), self.depth(other));
            self.project(if own < NEAR && others > NEAR {
                end.lerp(&other, (NEAR - own) / (others - own))
            } else {
                end
            })
        };
        let ends = [clipped(from, to)?, clipped(to, from)?];
        // The dark edge keeps it visible on any colour.
        self.painter.line_segment(ends, Stroke::new(4.0, Color32::from_black_alpha(90)));
        self.painter.line_segment(ends, Stroke::new(2.0, color));
        self.project(to)
    }

    fn brackets(&self, bounds: Aabb, world_from_local: &Matrix4<f32>) {
        let corner = |bits: usize| {
            let side = |axis: usize, _| [bounds.min, bounds.max][bits >> axis & 1][axis];
            world_from_local.transform_point(&Vector3::from_fn(side).into())
        };
        for (bits, axis) in (0..8).flat_map(|bits| (0..3).map(move |axis| (bits, axis))) {
            let (from, to) = (corner(bits), corner(bits ^ 1 << axis));
            self.line([from, from.lerp(&to, BRACKET)], theme::ACCENT);
        }
    }
}
