//! Declares cvars as the fields of a struct, so that reading one costs a field access.

use super::{Color, Cvars, Declaration, Kind, Value};

/// A struct whose fields are cvars. [`settings!`](crate::settings) implements it.
pub trait Settings {
    /// One for each field.
    fn declarations() -> Vec<Declaration>;
    /// The present values; a field whose cvar is not registered has its default.
    fn read(cvars: &Cvars) -> Self;
    /// What the fields hold, in the order of their declarations.
    fn values(&self) -> Vec<Value>;
}

/// A Rust type that a cvar can have.
pub trait SettingType: Sized {
    /// How its text is parsed.
    const KIND: Kind;
    /// Wraps it.
    fn into_value(self) -> Value;
    /// Unwraps it, if `value` has this type.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! setting_type {
    ($type:ty, $kind:ident, $variant:ident, $wrap:expr, $unwrap:expr) => {
        impl SettingType for $type {
            const KIND: Kind = Kind::$kind;

            fn into_value(self) -> Value {
                Value::$variant($wrap(self))
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { $unwrap(inner.to_owned()) } else { None }
            }
        }
    };
}

setting_type!(bool, Bool, Bool, Into::into, Some);
setting_type!(i32, Int, Int, Into::into, |wide| Self::try_from(wide).ok());
setting_type!(u32, Unsigned, Int, Into::into, |wide| Self::try_from(wide).ok());
setting_type!(f32, Float, Float, Into::into, Some);
setting_type!(String, Text, Text, Into::into, Some);
setting_type!([f32; 3], Vector, Vector, Into::into, Some);
setting_type!(Color, Color, Vector, |Color(rgb)| rgb, |rgb| Some(Color(rgb)));

/// Declares a struct of cvars. Each field's doc comment is its help, and any builder methods of
/// [`Declaration`] may follow its default. See the [crate's example](crate).
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $settings:ident {
            $(
                $(#[doc = $help:literal])+
                $name:literal => $field:ident: $type:ty = $default:expr
                    $(, $method:ident($($argument:expr),*))*;
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $settings {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for $settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Settings for $settings {
            fn declarations() -> Vec<$crate::Declaration> {
                vec![$(
                    $crate::Declaration::new::<$type>($name, $default, concat!($($help, " "),+))
                        $(.$method($($argument),*))*,
                )*]
            }

            fn read(cvars: &$crate::Cvars) -> Self {
                let defaults = Self::default();
                Self { $($field: cvars.get($name).unwrap_or(defaults.$field),)* }
            }

            fn values(&self) -> Vec<$crate::Value> {
                vec![$($crate::SettingType::into_value(self.$field.clone()),)*]
            }
        }
    };
}

/// Declares an enum that a cvar can have. Users type a variant's name in any case, or its position.
#[macro_export]
macro_rules! setting_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident),+ $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::SettingType for $name {
            const KIND: $crate::Kind = $crate::Kind::Enum(&[$(stringify!($variant)),+]);

            fn into_value(self) -> $crate::Value {
                $crate::Value::Text(format!("{self:?}"))
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                match value.to_string().as_str() {
                    $(stringify!($variant) => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
