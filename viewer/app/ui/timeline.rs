//! The slider that scrubs through a replay, and the mark of a recording.

use egui::{Align2, Area, Id, Rect, RichText, Slider, Ui};

use super::{hud, theme};
use crate::app::mode::Mode;
use crate::app::{App, logging};

pub fn show(ui: &Ui, picture: Rect, app: &mut App) {
    match &app.mode {
        Mode::Recording(take) => hud::card(ui, "recording", picture, Align2::CENTER_TOP, |ui| {
            let text = format!("Recording, {:.0} s", take.seconds(&app.stage.world));
            ui.add(egui::Label::new(RichText::new(text).color(theme::ERROR)).extend());
        }),
        Mode::Replay(replay) => {
            let [at, length] = replay.seconds(&app.stage.world);
            if let Some(Err(error)) = scrub(ui, picture, at, length).map(|to| app.seek_replay(to)) {
                log::error!("{}", logging::describe(&error));
            }
        }
        Mode::Live | Mode::Joined(_) => {}
    }
}

/// The time that the user has dragged the slider to.
fn scrub(ui: &Ui, picture: Rect, mut at: f32, length: f32) -> Option<f32> {
    let anchor = picture.shrink(theme::GUTTER).center_top();
    let area = Area::new(Id::unique("timeline")).pivot(Align2::CENTER_TOP).fixed_pos(anchor);
    let shown = area.show(ui.ctx(), |ui| {
        let card = theme::card().show(ui, |ui| {
            ui.spacing_mut().slider_width = 0.5 * picture.width();
            let text = format!("{at:5.1} of {length:.1} s");
            ui.add(Slider::new(&mut at, 0.0..=length).show_value(false).text(text))
                .is_pointer_button_down_on()
        });
        card.inner
    });
    shown.inner.then_some(at)
}
