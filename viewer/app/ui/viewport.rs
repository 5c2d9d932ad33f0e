//! The mouse over the picture: it steers the camera and dents what it clicks.

use crumple_sim::Ray;
use egui::{PointerButton, Pos2, Rect, Sense, Ui};
use nalgebra::Vector2;

use crate::app::App;
use crate::ray_through;

/// The share of its distance that the camera closes for each point scrolled.
const ZOOM_RATE: f32 = 0.003;

pub fn interact(ui: &Ui, picture: Rect, app: &mut App) {
    // The panels' edges are handles that resize them.
    let area = picture.shrink(ui.style().interaction.resize_grab_radius_side);
    let response = ui.interact(area, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
    let (shift, scroll, pinch) =
        ui.input(|it| (it.modifiers.shift, it.smooth_scroll_delta.y, it.zoom_delta()));

    let drag = Vector2::new(response.drag_delta().x, response.drag_delta().y);
    if drag != Vector2::zeros() {
        let (turn, camera) = (drag * app.settings.sensitivity.to_radians(), app.stage.steer());
        if response.dragged_by(PointerButton::Secondary) {
            camera.look(turn);
        } else if response.dragged_by(PointerButton::Middle) || shift {
            camera.pan(drag / ui.ctx().viewport_rect().height());
        } else {
            camera.orbit(turn);
        }
    }
    let zoom = (-scroll * ZOOM_RATE).exp() / pinch;
    if response.hovered() && zoom != 1.0 {
        app.stage.steer().zoom(zoom);
    }
    if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        dent(app, point * ui.pixels_per_point());
    }
}

fn dent(app: &mut App, pixel: Pos2) {
    let (origin, direction) = ray_through(&app.stage.view(), pixel.into(), app.size);
    let Some((body, ray)) = app.stage.world.pick(Ray { origin, direction }) else { return };
    let numbers: Vec<_> =
        ray.origin.iter().chain(&ray.direction).map(|it| format!("{it:.4}")).collect();
    super::run(app, &format!("hit {} {} {}", body.0, numbers.join(" "), app.settings.hit_speed));
}
