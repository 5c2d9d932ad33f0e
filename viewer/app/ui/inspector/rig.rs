//! The inspector's rows for a vehicle's rig, made from the keys of its file.

use std::sync::Arc;

use crumple_console::quote;
use crumple_content::rig::GlassKind;
use crumple_sim::Design;
use egui::{CollapsingHeader, DragValue, RichText, Ui};
use toml_edit::{Item, Table, Value};

use super::{note_sharing, row};
use crate::app::App;
use crate::app::editor::{Document, rigs};
use crate::app::ui::widgets;

/// Collision is left out: its blocks are easier to move in the file.
const SECTIONS: [&str; 6] = ["handling", "wheels", "parts", "panes", "lattice", "orientation"];

/// The keys that get a slider, with its ends and unit, and their help. The file allows more.
const SLIDERS: &[(&str, [f64; 2], &str, &str)] = &[
    ("mass", [50.0, 40_000.0], " kg", ""),
    ("power", [5.0, 1500.0], " kW", "At the wheels."),
    ("grip", [0.0, 2.5], "", "The tyres' coefficient of friction."),
    ("steer_angle", [0.0, 60.0], "°", "How far the wheels steer at a standstill."),
    ("spring_frequency", [0.5, 4.0], " Hz", "How fast the body bounces."),
    ("spring_damping", [0.0, 1.0], "", "The share of critical damping."),
    ("spring_travel", [0.01, 0.6], " m", "How far a wheel rises or drops from rest."),
    ("tyre_squash", [0.0, 0.15], "", "How far a tyre flattens, as a share of its radius."),
    ("radius", [0.05, 1.5], " m", "The meshes inside the cylinder turn as the wheel."),
    ("width", [0.02, 1.0], " m", ""),
    ("open_angle", [1.0, 180.0], "°", "How far it swings."),
    ("loosen_dent", [0.01, 1.0], " m", "A dent this deep makes it swing."),
    ("detach_dent", [0.01, 1.0], " m", "A dent this deep tears it off."),
    ("max_edge", [0.03, 1.0], " m", "Longer edges are split, so that they can dent."),
];

#[derive(Default)]
pub struct RigEditor {
    shown: Option<(Arc<Design>, Document)>,
    /// A key and its values, while they are dragged. Rigging takes too long to do in each frame.
    held: Option<(String, Vec<String>)>,
}

impl RigEditor {
    /// Returns the line that makes an edit, once that is complete.
    pub fn show(&mut self, ui: &mut Ui, app: &mut App, design: &Arc<Design>) -> Option<String> {
        let file = rigs::key(design);
        let name = file
            .as_deref()
            .and_then(|file| file.file_name())
            .map(|name| name.display().to_string());
        let name = name.unwrap_or("A new file beside the scene".into());
        row(ui, "Saved in", "", |ui| {
            ui.add(egui::Label::new(RichText::new(name).weak()).truncate())
        });
        let users = app.stage.world.bodies().filter(|body| rigs::key(body.design()) == file);
        note_sharing(ui, users.count(), "of this model");
        let mut is_drawn = app.vehicles.settings.shows_rig;
        let help = "Its lattice, collision, wheels, hinges and panes.";
        let toggles = row(ui, "Draw it", help, |ui| ui.checkbox(&mut is_drawn, "").changed());

        let shown = self.shown.take().filter(|(shown, _)| Arc::ptr_eq(shown, design));
        let shown = shown.or_else(|| Some((design.clone(), rigs::describe(design.rig()).ok()?)))?;
        for (key, item) in SECTIONS.iter().filter_map(|&key| Some((key, shown.1.get(&[key])?))) {
            self.item(ui, key, item);
        }
        self.shown = Some(shown);
        let done = self.held.take_if(|_| !ui.input(|it| it.pointer.any_down()));
        let edit = done.map(|(key, words)| format!("edit rig {key} {}", words.join(" ")));
        edit.or(toggles.then(|| "toggle ui.Rig".into()))
    }

    fn item(&mut self, ui: &mut Ui, key: &str, item: &Item) {
        let name = key.rsplit('.').next().unwrap_or(key);
        match item {
            Item::Table(table) => self.table(ui, key, title(name), table),
            Item::ArrayOfTables(tables) => {
                ui.collapsing(format!("{} ({})", title(name), tables.len()), |ui| {
                    for (number, table) in (1..).zip(tables) {
                        let name = table.get("name").and_then(Item::as_str).unwrap_or_default();
                        self.table(
                            ui,
                            &format!("{key}.{number}"),
                            format!("{number}  {name}"),
                            table,
                        );
                    }
                });
            }
            Item::Value(value) if name != "name" => self.value(ui, key, name, value),
            Item::Value(_) | Item::None => {}
        }
    }

    fn table(&mut self, ui: &mut Ui, key: &str, title: String, table: &Table) {
        let header = CollapsingHeader::new(title).id_salt(key).default_open(key == SECTIONS[0]);
        header.show_unindented(ui, |ui| {
            table.iter().for_each(|(name, item)| self.item(ui, &format!("{key}.{name}"), item));
        });
    }

    fn value(&mut self, ui: &mut Ui, key: &str, name: &str, value: &Value) {
        let slider = SLIDERS.iter().find(|it| it.0 == name);
        let held = self.held.as_ref().filter(|it| it.0 == key);
        let held = held.and_then(|it| it.1.iter().map(|word| word.parse().ok()).collect());
        let words = row(ui, title(name), slider.map_or("", |it| it.3), |ui| {
            match (value, held.or_else(|| numbers(value))) {
                (Value::Boolean(is_on), _) => {
                    let mut is_on = *is_on.value();
                    ui.checkbox(&mut is_on, "").changed().then(|| vec![is_on.to_string()])
                }
                (Value::String(kind), _) if name == "kind" => {
                    let kinds = GlassKind::ALL.iter().map(|it| it.0);
                    widgets::choice(ui, key, kind.value(), kinds).map(|kind| vec![quote(&kind)])
                }
                (_, Some(mut numbers)) => {
                    let is_changed = match slider {
                        Some(&(_, ends, unit, _)) => {
                            let slider = widgets::slider(&mut numbers[0], ends).suffix(unit);
                            ui.add(
                                slider
                                    .clamping(egui::SliderClamping::Never)
                                    .update_while_editing(false),
                            )
                            .changed()
                        }
                        None => fields(ui, &mut numbers, name == "resolution"),
                    };
                    is_changed.then(|| numbers.iter().map(f64::to_string).collect())
                }
                (other, None) => {
                    ui.add(
                        egui::Label::new(RichText::new(other.to_string().trim()).weak()).truncate(),
                    );
                    None
                }
            }
        });
        self.held = words.map(|words| (key.to_owned(), words)).or(self.held.take());
    }
}

fn fields(ui: &mut Ui, numbers: &mut [f64], are_whole: bool) -> bool {
    let changes = numbers.iter_mut().map(|number| {
        let speed = if are_whole { 0.1 } else { 0.004 * number.abs().max(1.0) };
        let field = DragValue::new(number).speed(speed).update_while_editing(false);
        ui.add(field.max_decimals(if are_whole { 0 } else { 3 })).changed()
    });
    changes.fold(false, |any, it| any | it)
}

/// A number, or a list of some.
fn numbers(value: &Value) -> Option<Vec<f64>> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match value {
        Value::Array(list) if !list.is_empty() => list.iter().map(number).collect(),
        one => number(one).map(|it| vec![it]),
    }
}

/// `spring_travel` as `Spring travel`.
fn title(key: &str) -> String {
    let (first, rest) = key.split_at(1);
    first.to_uppercase() + &rest.replace('_', " ")
}
