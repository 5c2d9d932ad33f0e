//! The mouse over the picture: it steers the camera and uses a tool on what it points at.

use crumple_console::{Answer, Host};
use crumple_sim::{BodyId, Ray};
use egui::{PointerButton, Pos2, Rect, Sense, Ui};
use nalgebra::{Vector2, Vector3};

use crate::app::App;
use crate::app::tools::Tool;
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
    let is_stroke = is_stroke(ui, &response, app);
    if drag != Vector2::zeros() && !is_stroke {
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
    let Some(pixel) = response.interact_pointer_pos().map(|it| it * ui.pixels_per_point()) else {
        return;
    };
    if response.secondary_clicked() || response.clicked() && app.settings.tool == Tool::Select {
        run_quietly(app, &format!("select at {} {}", pixel.x, pixel.y));
    } else if is_stroke || response.clicked() {
        use_tool(app, pixel, drag, ui.input(|it| it.stable_dt));
    }
}

/// A drag that starts on a body belongs to the tool, if that works by strokes. Any other steers.
fn is_stroke(ui: &Ui, response: &egui::Response, app: &App) -> bool {
    let start = ui
        .input(|it| it.pointer.press_origin())
        .filter(|_| !matches!(app.settings.tool, Tool::Dent | Tool::Select));
    response.dragged_by(PointerButton::Primary)
        && start.is_some_and(|at| pick(app, at * ui.pixels_per_point()).is_some())
}

fn pick(app: &App, pixel: Pos2) -> Option<(BodyId, Ray)> {
    let (origin, direction) = ray_through(&app.stage.view(), pixel.into(), app.size);
    app.stage.world.pick(Ray { origin, direction })
}

/// Uses the present tool on whatever is at a pixel, to which the mouse has just moved by `drag`.
fn use_tool(app: &mut App, pixel: Pos2, drag: Vector2<f32>, seconds: f32) -> Option<()> {
    let (id, ray) = pick(app, pixel)?;
    let along = app.stage.view().world_from_view * Vector3::new(drag.x, -drag.y, 0.0);
    let pose = app.stage.world.body(id).map(|body| body.world_from_body()).unwrap_or_default();
    let line = app.stroke(id, ray, pose.inverse_transform_vector(&along), seconds)?;
    match app.settings.tool {
        Tool::Dent => _ = super::run(app, &line),
        // There is a stroke in every frame, which would flood the console.
        _ => run_quietly(app, &line),
    }
    Some(())
}

fn run_quietly(app: &mut App, line: &str) {
    app.execute(line).iter().filter(|answer| !answer.is_ok()).for_each(Answer::log);
}
