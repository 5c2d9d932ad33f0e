//! The buttons that pick what the mouse does.

use egui::{Align2, Area, Id, Rect, Ui};

use super::theme;
use crate::app::App;
use crate::app::mode::Mode;
use crate::app::tools::Tool;

/// Each with its default key.
const TOOLS: [(Tool, char); 8] = [
    (Tool::Select, 'I'),
    (Tool::Dent, '7'),
    (Tool::Scratch, '8'),
    (Tool::Mud, '9'),
    (Tool::Dust, '9'),
    (Tool::Snow, '9'),
    (Tool::Wet, '9'),
    (Tool::Wash, '0'),
];

pub fn show(ui: &Ui, picture: Rect, app: &mut App) {
    // A caption, a timeline or an error has the top of the picture.
    if app.tour.is_some()
        || matches!(app.mode, Mode::Replay(_))
        || !app.standing_errors().is_empty()
    {
        return;
    }
    let anchor = picture.shrink(theme::GUTTER).left_top();
    let area =
        Area::new(Id::unique("tools")).fade_in(false).pivot(Align2::LEFT_TOP).fixed_pos(anchor);
    area.show(ui.ctx(), |ui| {
        theme::card().inner_margin(4).show(ui, |ui| {
            ui.set_max_width(picture.width() - 3.0 * theme::GUTTER);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (tool, key) in TOOLS {
                    let (input, effect) = tool.help();
                    let button =
                        ui.selectable_label(app.settings.tool == tool, format!("{tool:?}"));
                    if button.on_hover_text(format!("{input}: {effect}\nKey: {key}")).clicked() {
                        super::run(app, &format!("tool.Mode {tool:?}"));
                    }
                }
            });
        });
    });
}
