//! Turns what users type into checked values.

use super::{Declaration, Kind, Value};
use crate::Error;

/// Units that convert into each other, with their sizes.
const DIMENSIONS: &[&[(&str, f64)]] = &[
    &[("mm", 1.0), ("cm", 10.0), ("m", 1e3), ("km", 1e6)],
    &[("us", 1.0), ("ms", 1e3), ("s", 1e6), ("min", 6e7)],
    &[("deg", 1.0), ("degrees", 1.0), ("°", 1.0), ("rad", 180.0 / std::f64::consts::PI)],
    &[("cm/s", 0.036), ("m/s", 3.6), ("km/h", 1.0), ("mph", 1.609_344)],
    &[("g", 1.0), ("kg", 1e3), ("t", 1e6)],
    &[("KiB", 1.0), ("MiB", 1024.0), ("GiB", 1_048_576.0)],
    &[("px", 1.0), ("pixels", 1.0)],
    &[("%", 1.0), ("percent", 1.0)],
];

impl Declaration {
    /// Reads `text` as a value of this cvar.
    ///
    /// # Errors
    /// If it has the wrong type or unit, is not finite, or is out of range.
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        let word = text.trim();
        let value = match self.kind {
            Kind::Bool => switch(word).map(Value::Bool),
            Kind::Int => self.whole(word).filter(|&n| i32::try_from(n).is_ok()).map(Value::Int),
            Kind::Unsigned => {
                self.whole(word).filter(|&n| u32::try_from(n).is_ok()).map(Value::Int)
            }
            Kind::Float => self.float(word).map(Value::Float),
            Kind::Enum(names) => variant(word, names).map(|name| Value::Text(name.to_owned())),
            Kind::Text => (!text.contains(['\n', '\r'])).then(|| Value::Text(text.to_owned())),
            Kind::Vector => self.vector(word).map(Value::Vector),
            Kind::Color => self.color(word).map(Value::Vector),
        };
        value.ok_or_else(|| {
            Error::new(format!("{} cannot be \"{word:.80}\" ({})", self.name, self.accepts()))
        })
    }

    fn whole(&self, word: &str) -> Option<i64> {
        let value = quantity(word, self.unit).or_else(|| switch(word).map(f64::from))?;
        let whole = value.round();
        let listed = self.one_of.is_empty() || self.one_of.contains(&(whole as i64));
        let in_range = self.range.is_none_or(|[min, max]| (min..=max).contains(&whole));
        ((value - whole).abs() < 1e-6 && listed && in_range).then_some(whole as i64)
    }

    fn float(&self, word: &str) -> Option<f32> {
        let value = quantity(word, self.unit)? as f32;
        let [min, max] =
            self.range.map_or([f32::MIN, f32::MAX], |range| range.map(|end| end as f32));
        (value.is_finite() && (min..=max).contains(&value)).then_some(value)
    }

    /// Reads `1 2 3`, `1, 2, 3` or Unreal's `(X=1,Y=2,Z=3)`.
    fn vector(&self, word: &str) -> Option<[f32; 3]> {
        let parts = word.trim_matches(['(', ')', '[', ']']).split([' ', '\t', ',']);
        let components = parts.filter(|part| !part.is_empty()).enumerate().map(|(axis, part)| {
            let Some((label, value)) = part.split_once('=') else { return self.float(part) };
            let labels = [["x", "r"], ["y", "g"], ["z", "b"]].get(axis)?;
            variant(label, labels).and_then(|_| self.float(value))
        });
        components.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn color(&self, word: &str) -> Option<[f32; 3]> {
        let Some(hex) = word.strip_prefix('#') else {
            return self.vector(word).filter(|color| color.iter().all(|&channel| channel >= 0.0));
        };
        let is_hex = hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, channels @ ..] =
            u32::from_str_radix(hex, 16).ok().filter(|_| is_hex)?.to_be_bytes();
        self.vector(&Value::Vector(channels.map(linear_from_srgb)).to_string())
    }
}

fn linear_from_srgb(channel: u8) -> f32 {
    let encoded = f32::from(channel) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn switch(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" => Some(true),
        "false" | "off" | "no" => Some(false),
        word => {
            number(word).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0)
        }
    }
}

/// Picks by name or, as Unreal's profiles do, by position.
fn variant(word: &str, names: &[&'static str]) -> Option<&'static str> {
    let by_position = || names.get(word.parse().ok().or_else(|| switch(word).map(usize::from))?);
    names.iter().find(|name| name.eq_ignore_ascii_case(word)).or_else(by_position).copied()
}

/// A finite number, with or without C's `f` suffix.
pub(crate) fn number(word: &str) -> Option<f64> {
    let digits = word.strip_suffix(['f', 'F']).unwrap_or(word);
    digits.parse().ok().filter(|value: &f64| value.is_finite())
}

/// A number in `unit`, converted if it names another.
fn quantity(word: &str, unit: &str) -> Option<f64> {
    let measured_in = |suffix: &str| {
        let (digits, tail) = word.split_at_checked(word.len().checked_sub(suffix.len())?)?;
        number(digits.trim_end()).filter(|_| tail.eq_ignore_ascii_case(suffix))
    };
    measured_in("").or_else(|| measured_in(unit)).or_else(|| {
        DIMENSIONS.iter().find_map(|units| {
            let (_, own_size) = units.iter().find(|(name, _)| *name == unit)?;
            units.iter().find_map(|(name, size)| Some(measured_in(name)? * size / own_size))
        })
    })
}
