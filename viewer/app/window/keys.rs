//! Decides where each key goes: to the console's binds, or to the interface.
//!
//! Keys are known by their place on the keyboard, so the defaults suit every layout.

use crumple_console::{Answer, Host};
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::app::App;

/// What is left to do with an event once the binds have had it.
#[derive(Default)]
pub struct Route {
    pub reaches_interface: bool,

    /// Whether the interface must see this event's effect before it gets the next.
    pub ends_frame: bool,
}

/// Runs any bind of `event`. While `is_typing`, only function keys have binds.
pub fn route(event: &WindowEvent, app: &mut App, is_typing: bool) -> Route {
    let WindowEvent::KeyboardInput { event: key, is_synthetic, .. } = event else {
        let ends_frame = matches!(event, WindowEvent::MouseInput { .. });
        return Route { reaches_interface: true, ends_frame };
    };
    let PhysicalKey::Code(code) = key.physical_key else {
        return Route { reaches_interface: is_typing, ..Route::default() };
    };
    let name = name(code);
    if !key.state.is_pressed() {
        app.key_event(&name, false).iter().for_each(Answer::log);
        return Route { reaches_interface: true, ..Route::default() };
    }
    // Winit makes up presses for the keys that are down when the window gains focus.
    if *is_synthetic {
        return Route::default();
    }
    let is_typing = is_typing || app.controls.console_is_open;
    if is_console_key(event) && !(is_typing && types_tilde(key)) {
        app.controls.console_is_open ^= !key.repeat;
        return Route { ends_frame: true, ..Route::default() };
    }
    if is_typing && !is_function_key(&name) {
        let is_letter =
            key.text_with_all_modifiers().is_some_and(|it| !it.contains(char::is_control));
        return Route { reaches_interface: true, ends_frame: !is_letter && !is_shift(code) };
    }
    let answers = app.key_event(&name, true);
    answers.iter().for_each(Answer::log);
    let is_bound = app.console.is_bound(&name);
    Route {
        reaches_interface: !is_bound && code != KeyCode::Tab,
        ends_frame: app.controls.console_is_open,
    }
}

pub fn is_console_key(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput { event, .. } if event.physical_key == KeyCode::Backquote)
}

/// Whether the user has pressed a key or a button, or turned the wheel.
pub fn takes_over(event: &WindowEvent) -> bool {
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
            event.state.is_pressed() && !is_synthetic
        }
        WindowEvent::MouseInput { state, .. } => state.is_pressed(),
        event => matches!(event, WindowEvent::MouseWheel { .. } | WindowEvent::DroppedFile(_)),
    }
}

pub fn is_repeat(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput { event, .. } if event.repeat)
}

fn types_tilde(key: &KeyEvent) -> bool {
    key.text.as_deref() == Some("~")
}

fn is_shift(code: KeyCode) -> bool {
    matches!(code, KeyCode::ShiftLeft | KeyCode::ShiftRight)
}

fn is_function_key(name: &str) -> bool {
    name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// What `bind` calls a key.
fn name(code: KeyCode) -> String {
    let name = match code {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => "shift".to_owned(),
        KeyCode::ControlLeft | KeyCode::ControlRight => "ctrl".to_owned(),
        KeyCode::AltLeft | KeyCode::AltRight => "alt".to_owned(),
        code => format!("{code:?}").to_lowercase(),
    };
    let short = ["key", "digit", "arrow"].iter().find_map(|prefix| name.strip_prefix(prefix));
    short.unwrap_or(&name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_short_names() {
        let codes =
            [KeyCode::KeyW, KeyCode::Digit1, KeyCode::ArrowUp, KeyCode::F5, KeyCode::ShiftRight];
        assert_eq!(codes.map(name), ["w", "1", "up", "f5", "shift"]);
    }
}
