//! The drop-down console: a log above a prompt.

use std::path::Path;

use crumple_console::History;
use egui::{Frame, Margin, Panel, Ui};

use super::log_view::LogView;
use super::prompt::Prompt;
use super::theme;
use crate::app::App;

const PROMPT_HEIGHT: f32 = 30.0;
const MIN_HEIGHT: f32 = 120.0;
const FADE_SECONDS: f32 = 0.12;

pub struct ConsolePanel {
    log: LogView,
    prompt: Prompt,
    /// Whether the log should jump to its end, as it does after each typed line.
    follow: bool,
}

impl ConsolePanel {
    pub fn new(state_folder: Option<&Path>) -> Self {
        let history =
            state_folder.map_or_else(History::default, |it| History::open(it.join("history")));
        Self { log: LogView::default(), prompt: Prompt::new(history), follow: false }
    }

    pub fn show(&mut self, ui: &mut Ui, app: &mut App) {
        let is_open = app.controls.console_is_open;
        let openness =
            ui.ctx().animate_bool_with_time(ui.scope_id().with("console"), is_open, FADE_SECONDS);
        if !is_open {
            return self.prompt.release(ui);
        }
        let height = ui.available_height();
        let frame = Frame::new().fill(theme::BACKDROP).inner_margin(Margin::symmetric(12, 8));
        let panel = Panel::top("console")
            .frame(frame.multiply_with_opacity(openness))
            .resizable(true)
            .default_size(0.45 * height)
            .size_range(MIN_HEIGHT..=height.max(MIN_HEIGHT));
        let entered = panel.show(ui, |ui| {
            ui.horizontal(|ui| self.log.toolbar(ui));
            let log_size = ui.available_size() - egui::vec2(0.0, PROMPT_HEIGHT);
            ui.allocate_ui(log_size, |ui| self.log.show(ui, std::mem::take(&mut self.follow)));
            self.prompt.show(ui, app)
        });
        if let Some(line) = entered.inner {
            app.run_typed(line);
            self.follow = true;
        }
    }
}
