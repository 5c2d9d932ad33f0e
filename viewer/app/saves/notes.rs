//! What a save holds besides the world: the camera, the driven car and edits to materials.
//!
//! It is a JSON object. Any key may be missing, and those that a later release adds are passed over.

use crumple_content::Projection;
use crumple_sim::{BodyId, MAX_DISTANCE, View};
use serde_json::{Value, from_value, json};

use crate::FreeCamera;
use crate::app::App;

impl App {
    pub(super) fn notes(&mut self) -> String {
        let camera = self.stage.camera.is_some().then(|| {
            let View { eye, target, y_fov } = self.view_to_record();
            json!({"eye": eye, "target": target, "y_fov": y_fov})
        });
        let (driven, materials) = (self.driven_body(), self.restylings());
        json!({"camera": camera, "driven": driven, "materials": materials}).to_string()
    }

    /// A user who has placed the camera keeps it. Returns what could not be restored.
    pub(super) fn follow_notes(&mut self, notes: &[u8]) -> Vec<String> {
        let mut notes: Value = serde_json::from_slice(notes).unwrap_or_default();
        let mut take = |key: &str| notes.get_mut(key).map(Value::take).unwrap_or_default();
        if self.stage.camera.is_none() {
            self.stage.camera = view(&take("camera")).map(free_camera);
            if let Ok(body) = from_value::<BodyId>(take("driven")) {
                self.sit_in(body);
            }
        }
        let failures = self.restyle(from_value(take("materials")).unwrap_or_default());
        failures.iter().map(|why| format!("an edit to a material is lost: {why}")).collect()
    }
}

fn view(camera: &Value) -> Option<View> {
    let point = |key: &str| {
        let point: nalgebra::Point3<f32> = from_value(camera.get(key)?.clone()).ok()?;
        (point.coords.amax() <= MAX_DISTANCE).then_some(point)
    };
    let (eye, target, y_fov) = (point("eye")?, point("target")?, camera.get("y_fov")?.as_f64()?);
    let y_fov = (y_fov as f32).clamp(0.01, 3.0);
    (target - eye).norm().is_normal().then_some(View { eye, target, y_fov })
}

pub(super) fn free_camera(view: View) -> FreeCamera {
    let mut projection = Projection::default();
    if let Projection::Perspective { y_fov, .. } = &mut projection {
        *y_fov = view.y_fov;
    }
    FreeCamera::looking_at(view.eye, view.target, projection)
}
