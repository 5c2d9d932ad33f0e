//! The inspector's rows for one of an object's materials, made from its parameters' declarations.

use std::ops::RangeInclusive;

use crumple_content::{Material, Parameter, Value};
use egui::{DragValue, RichText, TextEdit, Ui};

use super::{note_sharing, row};
use crate::app::App;
use crate::app::editor::materials::{self, TYPE};
use crate::app::ui::{has_words, theme, widgets};
use crate::{Object, Worn};

/// The rest of a material's parameters show when they are asked for, or have been changed.
const FIRST_SHOWN: usize = 5;

pub fn show(ui: &mut Ui, app: &mut App, object: Object) -> Option<anyhow::Result<()>> {
    let (variants, worn) = app.stage.variants_of(object);
    let variant =
        |ui: &mut Ui| widgets::choice(ui, "variant", worn.unwrap_or("As loaded"), &variants);
    if !variants.is_empty()
        && let Some(name) = row(ui, "Variant", "One of the model's own sets of materials.", variant)
    {
        return Some(app.edit_variant(object, &name));
    }
    let outfit = materials::named(&app.stage, object);
    let worn = *outfit.iter().find(|it| it.now.name == app.editor.material).or(outfit.first())?;
    let name = worn.now.name.clone();
    let names = outfit.iter().map(|it| it.now.name.as_str());
    let help = "A click on the object picks the material under the pointer.";
    let chosen = row(ui, "Name", help, |ui| widgets::choice(ui, "name", &name, names));
    let others = app.stage.objects().into_iter();
    note_sharing(
        ui,
        others.filter(|&it| app.stage.share_outfit([it, object])).count(),
        "that look the same",
    );

    let change = parameters(ui, worn);
    app.editor.material = chosen.unwrap_or(name.clone());
    change.map(|change| app.edit_material(object, &name, change))
}

fn parameters(ui: &mut Ui, Worn { now, saved }: Worn) -> Option<(&'static str, Value)> {
    let help = "How it is shaded: glTF's way, as water, or by a stylized master.";
    let kind =
        row(ui, "Type", help, |ui| widgets::choice(ui, TYPE, now.type_name(), Material::types()));
    let mut change = kind.map(|kind| (TYPE, Value::Text(kind)));

    let id = ui.scope_id().with("more");
    let (mut shows_all, mut filter) =
        ui.data(|it| it.get_temp::<(bool, String)>(id)).unwrap_or_default();
    let (all, before) = (now.parameters(), saved.parameters());
    row(ui, "Show", "", |ui| {
        ui.toggle_value(&mut shows_all, format!("All {}", all.len()));
        ui.add(TextEdit::singleline(&mut filter).hint_text("Search").desired_width(130.0));
    });
    for (index, parameter) in all.iter().enumerate() {
        let before =
            before.iter().find(|it| it.name == parameter.name && it.value != parameter.value);
        let is_shown = match filter.trim() {
            "" => {
                shows_all
                    || before.is_some()
                    || index < FIRST_SHOWN
                    || parameter.name == "Clearcoat"
            }
            words => has_words(&format!("{} {}", parameter.name, parameter.help), words),
        };
        if is_shown {
            let value = ui.push_id(parameter.name, |ui| parameter_row(ui, parameter, before)).inner;
            change = change.or(value.map(|value| (parameter.name, value)));
        }
    }
    ui.data_mut(|it| it.insert_temp(id, (shows_all, filter)));
    change
}

/// `before` is the parameter as its files have it, if that differs.
fn parameter_row(ui: &mut Ui, parameter: &Parameter, before: Option<&Parameter>) -> Option<Value> {
    let color = if before.is_some() { theme::VALUE } else { theme::TEXT };
    let help = format!("{}\n{}", parameter.name, parameter.help);
    row(ui, RichText::new(parameter.name).color(color), &help, |ui| {
        let value = editor(ui, parameter);
        value.or(before.filter(|_| widgets::undo(ui)).map(|it| it.value.clone()))
    })
}

fn editor(ui: &mut Ui, Parameter { name, value, range, choices, .. }: &Parameter) -> Option<Value> {
    match value.clone() {
        Value::Switch(mut is_on) => {
            ui.checkbox(&mut is_on, "").changed().then_some(Value::Switch(is_on))
        }
        Value::Whole(mut bits) => {
            ui.add(DragValue::new(&mut bits)).changed().then_some(Value::Whole(bits))
        }
        Value::Text(text) if choices.is_empty() => file_name(ui, text).map(Value::Text),
        Value::Text(text) => widgets::choice(ui, "choice", &text, choices.iter()).map(Value::Text),
        Value::Numbers(mut values) => {
            numbers(ui, name, &mut values, range).then_some(Value::Numbers(values))
        }
    }
}

fn numbers(ui: &mut Ui, name: &str, values: &mut [f32], range: &RangeInclusive<f32>) -> bool {
    if let [value] = values {
        return ui
            .add(widgets::slider(value, [*range.start(), *range.end()].map(f64::from)))
            .changed();
    }
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 4.0;
    let is_color = ["Color", "Emissive", "Tint"].iter().any(|word| name.contains(word));
    let color = values.first_chunk_mut().filter(|_| is_color);
    let mut is_changed = color.is_some_and(|color| widgets::color(ui, color));
    for value in values {
        let speed = 0.005 * value.abs().max(1.0);
        let field = DragValue::new(value).range(range.clone()).clamp_existing_to_range(false);
        is_changed |= ui.add(field.speed(speed).fixed_decimals(2)).changed();
    }
    is_changed
}

/// A name counts when its field is left, since each one is a file to be read.
fn file_name(ui: &mut Ui, present: String) -> Option<String> {
    let id = ui.scope_id().with("typed");
    let mut typed = ui.data_mut(|it| it.remove_temp(id)).unwrap_or(present.clone());
    let field =
        ui.add(TextEdit::singleline(&mut typed).hint_text("File name").desired_width(170.0));
    if field.has_focus() {
        ui.data_mut(|it| it.insert_temp(id, typed.clone()));
    }
    (field.lost_focus() && typed != present).then_some(typed)
}
