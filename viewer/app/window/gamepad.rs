//! Gamepads. Their buttons are keys that `bind` knows, and their triggers and left stick drive.

use std::collections::BTreeMap;

use crumple_console::{Answer, Host};
use gilrs::{Axis, Button, EventType, Gilrs};

use crate::app::App;
use crate::app::vehicles::Pad;

/// Every gamepad that is or will be plugged in.
pub struct Gamepads {
    gilrs: Option<Gilrs>,
    mapping: Mapping,
}

impl Gamepads {
    pub fn open() -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| log::warn!("gamepads will not work: {error}"));
        Self { gilrs: gilrs.ok(), mapping: Mapping::default() }
    }

    /// Hands what has happened since the last frame to the program.
    pub fn poll(&mut self, app: &mut App) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) = gilrs.next_event() {
            let input = match event.event {
                EventType::ButtonPressed(button, _) => Input::Button(button, true),
                EventType::ButtonReleased(button, _) => Input::Button(button, false),
                EventType::ButtonChanged(button, value, _) => Input::Pressure(button, value),
                EventType::AxisChanged(axis, value, _) => Input::Axis(axis, value),
                EventType::Disconnected => Input::Unplugged,
                EventType::Connected => {
                    log::info!("gamepad: {}", gilrs.gamepad(event.id).name());
                    continue;
                }
                _ => continue,
            };
            for (key, is_down) in self.mapping.take(event.id.into(), input) {
                app.key_event(key, is_down).iter().for_each(Answer::log);
            }
        }
        app.vehicles.pad = self.mapping.pad();
    }
}

/// What one gamepad did.
#[derive(Clone, Copy)]
enum Input {
    Button(Button, bool),
    Pressure(Button, f32),
    Axis(Axis, f32),
    Unplugged,
}

/// How each gamepad is held.
#[derive(Default)]
struct Mapping(BTreeMap<usize, Grip>);

#[derive(Default)]
struct Grip {
    keys: Vec<&'static str>,
    /// Left and right.
    triggers: [f32; 2],
    stick: f32,
}

impl Mapping {
    /// Returns the keys that go down or up.
    fn take(&mut self, gamepad: usize, input: Input) -> Vec<(&'static str, bool)> {
        let grip = self.0.entry(gamepad).or_default();
        match input {
            Input::Pressure(Button::LeftTrigger2, value) => grip.triggers[0] = value,
            Input::Pressure(Button::RightTrigger2, value) => grip.triggers[1] = value,
            Input::Axis(Axis::LeftStickX, value) => grip.stick = value,
            Input::Pressure(..) | Input::Axis(..) => {}
            Input::Button(button, is_down) => {
                if let Some(&(_, key)) = BUTTONS.iter().find(|(known, _)| *known == button) {
                    grip.keys.retain(|held| *held != key);
                    grip.keys.extend(is_down.then_some(key));
                    return vec![(key, is_down)];
                }
            }
            // Whatever it held must not stay held.
            Input::Unplugged => {
                return std::mem::take(grip).keys.into_iter().map(|key| (key, false)).collect();
            }
        }
        Vec::new()
    }

    fn pad(&self) -> Pad {
        let sum = |of: fn(&Grip) -> f32| self.0.values().map(of).sum();
        Pad { pedal: sum(|it| it.triggers[1] - it.triggers[0]), stick: sum(|it| it.stick) }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triggers_and_the_left_stick_drive() {
        let mut mapping = Mapping::default();
        for input in [
            Input::Pressure(Button::RightTrigger2, 0.75),
            Input::Button(Button::RightTrigger2, true),
            Input::Pressure(Button::LeftTrigger2, 0.25),
            Input::Axis(Axis::LeftStickX, -0.5),
            Input::Axis(Axis::RightStickX, 1.0),
        ] {
            assert_eq!(mapping.take(0, input), []);
        }
        assert_eq!((mapping.pad().pedal, mapping.pad().stick), (0.5, -0.5));
    }

    #[test]
    fn a_gamepad_that_is_unplugged_lets_go_of_what_it_alone_held() {
        let mut mapping = Mapping::default();
        assert_eq!(mapping.take(0, Input::Button(Button::South, true)), [("pad_south", true)]);
        mapping.take(0, Input::Button(Button::North, true));
        assert_eq!(mapping.take(0, Input::Button(Button::North, false)), [("pad_north", false)]);
        mapping.take(0, Input::Pressure(Button::RightTrigger2, 1.0));
        mapping.take(1, Input::Button(Button::West, true));
        mapping.take(1, Input::Axis(Axis::LeftStickX, 0.25));
        assert_eq!(mapping.take(0, Input::Unplugged), [("pad_south", false)]);
        assert_eq!((mapping.pad().pedal, mapping.pad().stick), (0.0, 0.25));
    }
}
