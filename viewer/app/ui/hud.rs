//! The cards that float over the picture: controls, errors and notices.

use std::path::Path;
use std::time::Duration;

use egui::{Align2, Area, Grid, Id, Label, ProgressBar, Rect, RichText, Ui, Vec2, vec2};

use super::theme;
use crate::app::App;
use crate::app::controls::{RIG_OPEN_MODEL, SHORTCUTS, Shortcut};
use crate::app::logging::{self, Kind};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const NOTICE_LINES: usize = 4;
const ERROR_LINES: usize = 12;
/// The width of the help, in points, and the size of a picture that has room for all of it.
const HELP_WIDTH: f32 = 310.0;
const ROOMY: Vec2 = vec2(900.0, 600.0);
/// Each with whether it is listed even in a window that is short of room.
const MOUSE: [(&str, &str, bool); 4] = [
    ("Right click", "Select and edit", true),
    ("Drag, wheel", "Orbit, zoom", true),
    ("Right, mid drag", "Look, pan", false),
    ("Drop a file", "Add your own car", false),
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
            ui.set_max_width(picture.width() - 4.0 * theme::GUTTER);
            ui.add(Label::new(RichText::new(caption).heading()).wrap());
            ui.add(Label::new(RichText::new("Press any key to take over").weak()).extend());
        });
    }
    // A panel has the user's attention, and leaves little of the picture.
    let has_panel = picture.width() < ui.ctx().content_rect().width() - 1.0;
    let (is_small, is_tour) =
        (picture.width() < ROOMY.x || picture.height() < ROOMY.y, app.tour.is_some());
    let has_help = app.settings.help && loading.is_none() && !has_panel && !(is_small && is_tour);
    if has_help {
        let is_brief = is_small || is_tour;
        card(ui, "help", picture, Align2::LEFT_BOTTOM, |ui| show_help(ui, app, is_brief));
    }
    if app.settings.notices {
        let taken = if has_help { HELP_WIDTH + theme::GUTTER } else { 0.0 };
        show_notices(ui, picture.with_min_x(picture.min.x + taken));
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

fn show_help(ui: &mut Ui, app: &App, is_brief: bool) {
    let mouse = MOUSE.into_iter().filter(|it| it.2 || !is_brief).map(|it| (it.0, it.1));
    let mouse = [app.settings.tool.help()]
        .into_iter()
        .chain(mouse)
        .map(|(input, label)| (input.to_owned(), label));
    let shortcuts = SHORTCUTS.iter().filter(|it| it.is_basic || !is_brief);
    let keys = shortcuts.filter_map(|it| Some((keys_of(it, app)?, it.label)));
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
        ui.set_max_width((picture.width() - 4.0 * theme::GUTTER).clamp(60.0, 700.0));
        for line in lines.iter().rev() {
            ui.add(Label::new(RichText::new(&line.text).color(theme::color_of(line.kind))).wrap());
        }
    });
}
