//! The types a cvar can have, and their values.

use std::fmt;

/// A colour in linear RGB. Users type three linear numbers, or sRGB as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 3]);

/// The type of a cvar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// On or off.
    Bool,
    /// A whole number that fits `i32`.
    Int,
    /// A whole number that fits `u32`.
    Unsigned,
    /// A finite number.
    Float,
    /// One of these names.
    Enum(&'static [&'static str]),
    /// Any one line of text.
    Text,
    /// Three finite numbers.
    Vector,
    /// A [`Color`].
    Color,
}

impl Kind {
    /// The word for this type in help text.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Bool => "bool",
            Kind::Int | Kind::Unsigned => "int",
            Kind::Float => "float",
            Kind::Enum(_) => "enum",
            Kind::Text => "string",
            Kind::Vector => "vector",
            Kind::Color => "colour",
        }
    }
}

/// The value of a cvar. It displays as text that parses back to the same value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Of a [`Kind::Bool`].
    Bool(bool),
    /// Of a [`Kind::Int`] or [`Kind::Unsigned`].
    Int(i64),
    /// Of a [`Kind::Float`].
    Float(f32),
    /// Of a [`Kind::Text`] or [`Kind::Enum`], or of a name that nothing has declared.
    Text(String),
    /// Of a [`Kind::Vector`] or [`Kind::Color`].
    Vector([f32; 3]),
}

impl Value {
    /// A JSON number, boolean or string.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Value::Bool(value) => (*value).into(),
            Value::Int(value) => (*value).into(),
            // Through text, because widening 0.1 to f64 gives 0.10000000149.
            Value::Float(value) => value.to_string().parse::<f64>().ok().into(),
            Value::Text(_) | Value::Vector(_) => self.to_string().into(),
        }
    }

    /// The components of a float or a vector; nothing for other values.
    pub fn floats(&self) -> &[f32] {
        match self {
            Value::Float(value) => std::slice::from_ref(value),
            Value::Vector(values) => values,
            _ => &[],
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Float(value) => value.fmt(f),
            Value::Text(value) => value.fmt(f),
            Value::Vector([x, y, z]) => write!(f, "{x} {y} {z}"),
        }
    }
}
