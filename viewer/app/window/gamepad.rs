//! Gamepads. Their buttons are keys that `bind` knows, and their triggers and left stick drive.

use crumple_console::{Answer, Host};
use gilrs::{Axis, Button, EventType, Gilrs};

use crate::app::App;
use crate::app::vehicles::Pad;

/// Every gamepad that is or will be plugged in.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| log::warn!("gamepads will not work: {error}")).ok())
    }

    /// Hands what has happened since the last frame to the program.
    pub fn poll(&mut self, app: &mut App) {
        let Some(gilrs) = &mut self.0 else { return };
        while let Some(event) = gilrs.next_event() {
            match event.event {
                EventType::Connected => log::info!("gamepad: {}", gilrs.gamepad(event.id).name()),
                EventType::ButtonPressed(button, _) => press(app, button, true),
                EventType::ButtonReleased(button, _) => press(app, button, false),
                // Whatever it held must not stay held.
                EventType::Disconnected => {
                    BUTTONS.iter().for_each(|(button, _)| press(app, *button, false));
                }
                _ => {}
            }
        }
        app.vehicles.pad = gilrs.gamepads().fold(Pad::default(), |sum, (_, pad)| {
            let trigger = |button| pad.button_data(button).map_or(0.0, |data| data.value());
            Pad {
                pedal: sum.pedal + trigger(Button::RightTrigger2) - trigger(Button::LeftTrigger2),
                stick: sum.stick + pad.value(Axis::LeftStickX),
            }
        });
    }
}

/// What `bind` calls each button. The face buttons go by their place, which is the same on every make.
const BUTTONS: [(Button, &str); 14] = [
    (Button::South, "pad_south"),
    (Button::East, "pad_east"),
    (Button::North, "pad_north"),
    (Button::West, "pad_west"),
    (Button::LeftTrigger, "pad_l1"),
    (Button::RightTrigger, "pad_r1"),
    (Button::LeftThumb, "pad_l3"),
    (Button::RightThumb, "pad_r3"),
    (Button::Select, "pad_select"),
    (Button::Start, "pad_start"),
    (Button::DPadUp, "pad_up"),
    (Button::DPadDown, "pad_down"),
    (Button::DPadLeft, "pad_left"),
    (Button::DPadRight, "pad_right"),
];

fn press(app: &mut App, button: Button, is_down: bool) {
    if let Some((_, name)) = BUTTONS.iter().find(|(known, _)| *known == button) {
        app.key_event(name, is_down).iter().for_each(Answer::log);
    }
}
