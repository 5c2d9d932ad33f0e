//! The widgets that the panels share.

use egui::emath::Numeric;
use egui::{Align, ComboBox, Label, Layout, Response, RichText, Slider, SliderClamping, Ui, vec2};

const ROW_HEIGHT: f32 = 22.0;
/// A range whose ends are further apart than this ratio gets a logarithmic slider.
const LINEAR_RATIO: f64 = 200.0;

/// The name that starts a row, cut to the width of its column.
pub fn name(ui: &mut Ui, text: RichText, width: f32) -> Response {
    let layout = Layout::left_to_right(Align::Center);
    let cell = ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_width(width);
        ui.add(Label::new(text).truncate().selectable(false).show_tooltip_when_elided(false))
    });
    cell.inner
}

/// A drop-down list. It returns what has just been picked.
pub fn choice(
    ui: &mut Ui,
    id: &str,
    present: &str,
    choices: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let options = |ui: &mut Ui| {
        let is_picked =
            |it: &String| ui.selectable_label(it.eq_ignore_ascii_case(present), it).clicked();
        choices
            .into_iter()
            .map(|it| it.as_ref().to_owned())
            .filter(is_picked)
            .reduce(|first, _| first)
    };
    ComboBox::from_id_salt(id)
        .selected_text(present)
        .width(120.0)
        .truncate()
        .show_ui(ui, options)
        .inner?
}

pub fn slider<T: Numeric>(value: &mut T, [min, max]: [f64; 2]) -> Slider<'_> {
    let least = if min > 0.0 { min } else { 1.0 };
    Slider::new(value, T::from_f64(min)..=T::from_f64(max))
        .logarithmic(min >= 0.0 && max / least > LINEAR_RATIO)
        .smallest_positive(if T::INTEGRAL { 1.0 } else { max.min(1e4) / 1e5 })
        // Any other mode rounds the value merely by showing it.
        .clamping(SliderClamping::Edits)
}

/// A picker holds only 0 to 1, so a brighter colour is picked as a hue times its strength.
pub fn color(ui: &mut Ui, color: &mut [f32; 3]) -> bool {
    let strength = color.iter().copied().fold(1.0, f32::max);
    let mut hue = color.map(|channel| channel / strength);
    let is_changed = ui.color_edit_button_rgb(&mut hue).changed();
    if is_changed {
        *color = hue.map(|channel| (channel * strength * 1e4).round() / 1e4);
    }
    is_changed
}

/// The button at the end of a row that has been changed.
pub fn undo(ui: &mut Ui) -> bool {
    ui.small_button("x").on_hover_text("Undo this change").clicked()
}
