//! The settings panel, made from the cvars' declarations.

use crumple_console::{Cvar, Declaration, Kind, Priority, Value};
use egui::{
    Align, CollapsingHeader, DragValue, Frame, Layout, Panel, RichText, ScrollArea, TextEdit, Ui,
};

use super::{theme, widgets};
use crate::app::App;

/// The section that comes first, and starts open.
const QUALITY: &str = "sg";
const WIDTH: f32 = 450.0;
const NAME_WIDTH: f32 = 160.0;

/// What the user did to a cvar.
enum Edit {
    Set(String),
    Revert,
}

#[derive(Default)]
pub struct SettingsPanel {
    filter: String,
    changed_only: bool,
}

impl SettingsPanel {
    pub fn show(&mut self, ui: &mut Ui, app: &mut App) {
        let mut is_open = app.controls.settings_are_open;
        let frame = Frame::new().fill(theme::BACKDROP).inner_margin(12);
        let panel = Panel::left("settings").frame(frame).resizable(false).exact_size(WIDTH);
        panel.show_collapsible(ui, &mut is_open, |ui| {
            self.toolbar(ui, app);
            ui.separator();
            let list = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.list(ui, app));
            for (name, edit) in list.inner {
                let cvars = &mut app.console.cvars;
                match edit {
                    Edit::Revert => cvars.unset(&name, Priority::Console),
                    Edit::Set(text) => {
                        if let Err(error) = cvars.set(&name, text, Priority::Console) {
                            log::error!("{error}");
                        }
                    }
                }
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, app: &mut App) {
        ui.horizontal(|ui| {
            ui.heading("Settings");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    app.controls.settings_are_open = false;
                }
                if ui.button("Revert all").on_hover_text("Undo this run's changes").clicked() {
                    super::run(app, "unset --all");
                }
                if ui.button("Save").on_hover_text("Keep the changes for later runs").clicked() {
                    super::run(app, "saveconfig");
                }
            });
        });
        ui.horizontal(|ui| {
            let search = TextEdit::singleline(&mut self.filter).hint_text("Search names and help");
            ui.add(search.desired_width(WIDTH - 130.0));
            ui.checkbox(&mut self.changed_only, "Changed")
                .on_hover_text("Hide those at their default");
        });
    }

    fn list(&self, ui: &mut Ui, app: &App) -> Vec<(String, Edit)> {
        let is_shown = |(cvar, it): &(&Cvar, &Declaration)| {
            (!self.changed_only || *cvar.value() != it.default)
                && super::has_words(&format!("{} {}", it.name, it.help), &self.filter)
        };
        let mut cvars: Vec<_> = app.console.cvars.declared().filter(is_shown).collect();
        cvars.sort_by_cached_key(|(cvar, _)| {
            let title = section(cvar.name()).0;
            (title != QUALITY, heading(title))
        });
        let is_searching = self.changed_only || !self.filter.trim().is_empty();

        let mut edits = Vec::new();
        for rows in cvars.chunk_by(|a, b| section(a.0.name()).0 == section(b.0.name()).0) {
            let title = section(rows[0].0.name()).0;
            let header = CollapsingHeader::new(RichText::new(heading(title)).color(theme::ACCENT));
            header
                .id_salt((title, is_searching))
                .default_open(is_searching || title == QUALITY)
                .show(ui, |ui| {
                    for &(cvar, declaration) in rows {
                        let edit = ui.push_id(cvar.name(), |ui| row(ui, cvar, declaration)).inner;
                        edits.extend(edit.map(|edit| (cvar.name().to_owned(), edit)));
                    }
                });
        }
        if cvars.is_empty() {
            ui.weak("No setting matches.");
        }
        edits
    }
}

/// A name's first two parts, or its first if it has only two; and the rest.
fn section(name: &str) -> (&str, &str) {
    let dot = name.match_indices('.').take(2).last();
    dot.map_or(("", name), |(at, _)| (&name[..at], &name[at + 1..]))
}

/// Spells out the prefixes that come from Unreal.
fn heading(section: &str) -> String {
    let (prefix, rest) = section.split_once('.').map_or((section, None), |(a, b)| (a, Some(b)));
    let prefix = match prefix {
        "" => "Other",
        "cam" => "Camera",
        "r" => "Rendering",
        "scene" => "Scene",
        QUALITY => "Quality levels",
        "t" => "Time",
        "tool" => "Tools",
        "ui" => "Interface",
        other => other,
    };
    rest.map_or(prefix.to_owned(), |rest| format!("{prefix}: {rest}"))
}

fn row(ui: &mut Ui, cvar: &Cvar, declaration: &Declaration) -> Option<Edit> {
    let is_edited =
        cvar.layers().iter().any(|it| it.priority == Priority::Console && it.group.is_none());
    let line = ui.horizontal(|ui| {
        let color = if is_edited { theme::VALUE } else { theme::TEXT };
        widgets::name(ui, RichText::new(section(cvar.name()).1).color(color), NAME_WIDTH)
            .on_hover_ui(|ui| tooltip(ui, cvar, declaration));
        let set = ui.add_enabled_ui(!declaration.flags.read_only, |ui| {
            editor(ui, cvar.value(), declaration)
        });
        let reverts = is_edited && widgets::undo(ui);
        if reverts { Some(Edit::Revert) } else { set.inner.map(Edit::Set) }
    });
    if let Some((value, reason)) = cvar.effective() {
        ui.label(
            RichText::new(format!("In effect: {value} {reason}")).small().color(theme::WARNING),
        );
    }
    line.inner
}

fn tooltip(ui: &mut Ui, cvar: &Cvar, declaration: &Declaration) {
    ui.label(RichText::new(&declaration.name).monospace().color(theme::ACCENT));
    ui.label(&declaration.help);
    ui.weak(
        [declaration.accepts().as_str()]
            .into_iter()
            .chain(declaration.flags.names())
            .collect::<Vec<_>>()
            .join("; "),
    );
    for layer in cvar.layers() {
        ui.label(RichText::new(format!("{}  from {}", layer.value, layer.source())).small().weak());
    }
}

/// The widget that suits a type. It returns the text of a new value.
fn editor(ui: &mut Ui, value: &Value, declaration: &Declaration) -> Option<String> {
    let choices = declaration.choices();
    match value.clone() {
        Value::Bool(mut is_on) => ui.checkbox(&mut is_on, "").changed().then(|| is_on.to_string()),
        _ if !choices.is_empty() => widgets::choice(ui, "choice", &value.to_string(), choices),
        Value::Int(whole) => number(ui, whole, declaration),
        Value::Float(float) => number(ui, float, declaration),
        Value::Text(mut text) => {
            ui.add(TextEdit::singleline(&mut text).desired_width(190.0)).changed().then_some(text)
        }
        Value::Vector(mut vector) => {
            let mut changed = declaration.kind == Kind::Color && widgets::color(ui, &mut vector);
            for component in &mut vector {
                changed |=
                    ui.add(dragged(component, declaration).speed(0.005).max_decimals(3)).changed();
            }
            changed.then(|| Value::Vector(vector).to_string())
        }
    }
}

fn number<T: egui::emath::Numeric + ToString>(
    ui: &mut Ui,
    mut value: T,
    declaration: &Declaration,
) -> Option<String> {
    let suffix = format!(" {}", declaration.unit);
    let response = match declaration.range {
        Some(range) => ui.add(widgets::slider(&mut value, range).suffix(suffix.trim_end())),
        None => ui.add(dragged(&mut value, declaration).speed(0.05).suffix(suffix.trim_end())),
    };
    response.changed().then(|| value.to_string())
}

fn dragged<'a, T: egui::emath::Numeric>(
    value: &'a mut T,
    declaration: &Declaration,
) -> DragValue<'a> {
    let unsigned = matches!(declaration.kind, Kind::Unsigned | Kind::Color);
    let [min, max] = declaration.range.unwrap_or([if unsigned { 0.0 } else { f64::MIN }, f64::MAX]);
    DragValue::new(value).range(min..=max).clamp_existing_to_range(false)
}
