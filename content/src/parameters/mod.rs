//! A material's settings by name, for files, consoles and shaders. Each is declared once, with
//! [`parameters!`].

mod material;
mod slot;
mod texture;

use std::fmt;
use std::ops::RangeInclusive;

use serde::Deserialize;

pub use self::slot::Choice;
pub(crate) use self::slot::{Kind, Loaded, Slot};
pub use self::texture::{Channels, Texture};

/// What a parameter holds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Written")]
pub enum Value {
    /// One to four of them.
    Numbers(Vec<f32>),
    /// A mask of bits. It also serves for a number or a choice.
    Whole(u32),
    /// On or off.
    Switch(bool),
    /// A choice, or the name of a texture's file.
    Text(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, a list of numbers, true, false or a name")]
enum Written {
    Whole(u32),
    Number(f32),
    Numbers(Vec<f32>),
    Switch(bool),
    Text(String),
}

impl From<Written> for Value {
    fn from(written: Written) -> Self {
        match written {
            Written::Whole(number) => Self::Whole(number),
            Written::Number(number) => Self::Numbers(vec![number]),
            Written::Numbers(numbers) => Self::Numbers(numbers),
            Written::Switch(is_on) => Self::Switch(is_on),
            Written::Text(text) => Self::Text(text),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numbers(numbers) => {
                numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" ").fmt(formatter)
            }
            Self::Whole(number) => number.fmt(formatter),
            Self::Switch(is_on) => is_on.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// One setting of a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// What files and the console call it.
    pub name: &'static str,
    /// What Rust and GLSL call it.
    pub member: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it is now.
    pub value: Value,
    /// What each of its numbers may be.
    pub range: RangeInclusive<f32>,
    /// What it may be, if it is a choice.
    pub choices: &'static [&'static str],
}

/// A parameter's place in its material.
pub(crate) struct Field<'a> {
    pub name: &'static str,
    pub member: &'static str,
    pub help: &'static str,
    /// Of each of its numbers.
    pub range: RangeInclusive<f32>,
    pub slot: Slot<'a>,
}

impl Field<'_> {
    pub fn describe(&self) -> Parameter {
        let Self { name, member, help, .. } = *self;
        let choices = if let Slot::Choice(choice) = &self.slot { choice.names } else { &[] };
        let (value, range) = (self.slot.value(), self.range.clone());
        Parameter { name, member, help: help.trim(), value, range, choices }
    }
}

/// Declares a struct of parameters: `"Name" => member: Type = default, range;`. A type is `f32`,
/// an array of them, `u32`, `bool`, [`Choice`] or [`Texture`]. Only numbers take a range.
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        pub struct $struct:ident {$(
            $(#[doc = $help:literal])+
            $name:literal => $member:ident: $type:ty = $default:expr $(, $range:expr)?;
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $struct {$($(#[doc = $help])+ pub $member: $type,)*}

        impl Default for $struct {
            fn default() -> Self {
                Self {$($member: $default,)*}
            }
        }

        impl $struct {
            /// Every parameter, in the order of its declaration.
            pub fn parameters(&self) -> Vec<$crate::Parameter> {
                self.clone().fields().iter().map($crate::parameters::Field::describe).collect()
            }

            pub(crate) fn fields(&mut self) -> Vec<$crate::parameters::Field<'_>> {
                vec![$($crate::parameters::Field {
                    name: $name,
                    member: stringify!($member),
                    help: concat!($($help),+),
                    range: None$(.or(Some($range)))?.unwrap_or(0.0..=0.0),
                    slot: $crate::parameters::Kind::slot(&mut self.$member),
                },)*]
            }
        }
    };
}

pub(crate) use parameters;

/// Whether two names differ only in case, spaces and underscores.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(['_', ' '], "").to_ascii_lowercase();
    letters(a) == letters(b)
}
