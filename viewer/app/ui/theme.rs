//! The colours, type and spacing of the user interface.

use egui::{Color32, Context, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2};

use crate::app::logging::Kind;

pub const ACCENT: Color32 = Color32::from_rgb(255, 158, 64);
pub const TEXT: Color32 = Color32::from_rgb(224, 228, 234);
pub const FAINT: Color32 = Color32::from_rgb(146, 155, 168);
pub const VALUE: Color32 = Color32::from_rgb(126, 203, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 214, 102);
pub const ERROR: Color32 = Color32::from_rgb(255, 122, 112);
pub const BACKDROP: Color32 = Color32::from_rgba_premultiplied(13, 15, 20, 240);
pub const WELL: Color32 = Color32::from_rgb(7, 8, 11);
pub const RAISED: Color32 = Color32::from_rgb(43, 48, 59);
pub const SELECTED: Color32 = Color32::from_rgb(104, 62, 22);
/// Of X, Y and Z.
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(255, 96, 96),
    Color32::from_rgb(124, 224, 96),
    Color32::from_rgb(96, 160, 255),
];

/// The gap between a card and the window's edge, in points.
pub const GUTTER: f32 = 12.0;

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(14.0));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(14.0));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(12.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.0));
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.slider_width = 110.0;

        let visuals = &mut style.visuals;
        visuals.weak_text_color = Some(FAINT);
        visuals.window_fill = WELL;
        visuals.extreme_bg_color = WELL;
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.text_cursor.stroke = Stroke::new(2.0, ACCENT);
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = RAISED;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.bg_fill = RAISED;
        visuals.widgets.inactive.weak_bg_fill = RAISED;
    });
}

/// The frame of anything that floats over the picture.
pub fn card() -> Frame {
    Frame::new()
        .fill(BACKDROP.gamma_multiply(0.88))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(12, 9))
}

pub fn color_of(kind: Kind) -> Color32 {
    match kind {
        Kind::Input => ACCENT,
        Kind::Info => TEXT,
        Kind::Warning => WARNING,
        Kind::Error => ERROR,
    }
}
