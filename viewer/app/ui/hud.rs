//! The cards that float over the picture: controls, errors and notices.

use std::path::Path;
use std::time::Duration;

use egui::{Align2, Area, Grid, Id, Label, ProgressBar, Rect, RichText, Ui};

use super::theme;
use crate::app::App;
use crate::app::controls::{RIG_OPEN_MODEL, SHORTCUTS, Shortcut};
use crate::app::logging::{self, Kind};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const NOTICE_LINES: usize = 4;
const ERROR_LINES: usize = 12;
const MOUSE: [(&str, &str); 3] = [
    ("Drag, wheel", "Orbit, zoom"),
    ("Right, middle drag", "Look, pan"),
    ("Drop a file", "Add your own car"),
];

pub fn show(ui: &Ui, picture: Rect, app: &App, loading: Option<&Path>) {
    let errors = app.standing_errors();
    if !errors.is_empty() {
        card(ui, "errors", picture, Align2::LEFT_TOP, |ui| show_errors(ui, &errors, picture));
    }
    let banner = match loading.and_then(Path::file_name) {
        Some(name) => Some(format!("Loading {}", name.display())),
        None => ui.input(|it| !it.raw.hovered_files.is_empty()).then(|| "Drop to open".to_owned()),
    };
    if let Some(banner) = banner {
        card(ui, "banner", picture, Align2::CENTER_CENTER, |ui| {
            ui.add(Label::new(RichText::new(banner).heading()).extend());
            if let Some(share) = crumple_content::import_progress() {
                ui.add(
                    ProgressBar::new(share).desired_width(ui.min_rect().width()).show_percentage(),
                );
            }
        });
    }
    if app.controls.console_is_open {
        return;
    }
    if let Some(caption) = app.tour_caption() {
        card(ui, "tour", picture, Align2::CENTER_TOP, |ui| {
            ui.add(Label::new(RichText::new(caption).heading()).extend());
            ui.add(Label::new(RichText::new("Press any key to take over").weak()).extend());
        });
    }
    if app.settings.help && loading.is_none() && !app.controls.settings_are_open {
        card(ui, "help", picture, Align2::LEFT_BOTTOM, |ui| show_help(ui, app));
    }
    if app.settings.notices {
        show_notices(ui, picture);
    }
}

/// A card in a corner of the picture, which the mouse passes through.
pub fn card(ui: &Ui, name: &str, picture: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let anchor = corner.pos_in_rect(&picture.shrink(theme::GUTTER));
    let area = Area::new(Id::unique(name)).interactable(false).fade_in(false);
    area.pivot(corner).fixed_pos(anchor).show(ui.ctx(), |ui| {
        ui.style_mut().interaction.selectable_labels = false;
        theme::card().show(ui, contents);
    });
}

fn show_errors(ui: &mut Ui, errors: &[String], picture: Rect) {
    ui.set_max_width((picture.width() - 4.0 * theme::GUTTER).clamp(100.0, 900.0));
    ui.label(RichText::new("Not in effect until this is fixed").color(theme::ERROR));
    let lines: Vec<_> = errors.iter().flat_map(|error| error.lines()).collect();
    for line in lines.iter().take(ERROR_LINES) {
        ui.add(Label::new(RichText::new(*line).monospace()).wrap());
    }
    if lines.len() > ERROR_LINES {
        ui.weak(format!("{} more lines; `stats` lists them all", lines.len() - ERROR_LINES));
    }
}

fn show_help(ui: &mut Ui, app: &App) {
    let mouse = [app.settings.tool.help()]
        .into_iter()
        .chain(MOUSE)
        .map(|(input, label)| (input.to_owned(), label));
    let keys = SHORTCUTS.iter().filter_map(|it| Some((keys_of(it, app)?, it.label)));
    let console = ("` (left of 1)".to_owned(), "Console");
    Grid::new("controls").spacing([14.0, 1.0]).min_row_height(0.0).show(ui, |ui| {
        for (input, label) in mouse.chain(keys).chain([console]) {
            ui.label(RichText::new(input).monospace().size(11.5).color(theme::ACCENT));
            ui.label(RichText::new(label).size(13.0));
            ui.end_row();
        }
    });
}

/// The keys that now run a shortcut's lines, if any do.
fn keys_of(shortcut: &Shortcut, app: &App) -> Option<String> {
    let key_of = |&(default, line): &(&str, &str)| {
        let applies = line != RIG_OPEN_MODEL || app.stage.scene().director.is_some();
        let keys = app.console.binds().filter(|(_, bound)| applies && *bound == line);
        let (key, _) = keys.min_by_key(|(key, _)| *key != default)?;
        let mut letters = key.chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect::<String>())
    };
    let keys: Vec<_> = shortcut.binds.iter().filter_map(key_of).collect();
    (!keys.is_empty()).then(|| keys.join(" "))
}

fn show_notices(ui: &Ui, picture: Rect) {
    let transcript = logging::transcript();
    let newest = transcript.iter().rev().take_while(|line| line.time.elapsed() < NOTICE_TIME);
    let lines: Vec<_> =
        newest.filter(|line| line.kind != Kind::Input).take(NOTICE_LINES).cloned().collect();
    drop(transcript);
    if lines.is_empty() {
        return;
    }
    card(ui, "notices", picture, Align2::RIGHT_BOTTOM, |ui| {
        ui.set_max_width(0.55 * picture.width());
        for line in lines.iter().rev() {
            ui.add(Label::new(RichText::new(&line.text).color(theme::color_of(line.kind))).wrap());
        }
    });
}
