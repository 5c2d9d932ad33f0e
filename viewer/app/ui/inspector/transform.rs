//! The inspector's rows for where an object stands.

use egui::{DragValue, RichText, Ui};

use super::row;
use crate::Object;
use crate::app::App;
use crate::app::editor::{Freedom, SCALES};
use crate::app::ui::theme;

pub fn show(ui: &mut Ui, app: &mut App, object: Object) -> Option<anyhow::Result<()>> {
    let (mut stance, freedom) = (app.stance(object)?, Freedom::of(object));
    if freedom == Freedom::Fixed {
        ui.weak(format!("It cannot be moved here: {}.", freedom.explanation()));
        return None;
    }
    let mut is_changed =
        row(ui, "Position", "In metres. A body drops to what is below it.", |ui| {
            let fields = stance.position.iter_mut().zip(["X", "Y", "Z"]).zip(theme::AXES).map(
                |((value, axis), color)| {
                    let field =
                        field(value, 0.02).prefix(RichText::new(format!("{axis} ")).color(color));
                    ui.add_enabled(
                        axis != "Y" || freedom > Freedom::Slides,
                        field.fixed_decimals(2),
                    )
                    .changed()
                },
            );
            fields.fold(false, |any, it| any | it)
        });
    let angles = [
        ("Yaw", "About Y.", &mut stance.yaw, Freedom::Turns),
        ("Pitch", "About X.", &mut stance.pitch, Freedom::Free),
        ("Roll", "About Z.", &mut stance.roll, Freedom::Free),
    ];
    for (name, help, value, _) in angles.into_iter().filter(|it| freedom >= it.3) {
        is_changed |= row(ui, name, help, |ui| {
            ui.add(field(value, 0.5).suffix("°").fixed_decimals(1)).changed()
        });
    }
    if freedom == Freedom::Free {
        let speed = 0.005 * stance.scale;
        let field = field(&mut stance.scale, speed).range(SCALES);
        is_changed |= row(ui, "Scale", "", |ui| ui.add(field).changed());
    }
    is_changed.then(|| app.move_object(object, stance))
}

/// A typed number counts when it is complete, or the object would jump about with each digit.
fn field(value: &mut f32, speed: f32) -> DragValue<'_> {
    DragValue::new(value).speed(speed).update_while_editing(false)
}
