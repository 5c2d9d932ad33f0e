//! Values that check themselves while a file is parsed, so that their errors carry its line.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

fn checked<E: Error>(value: f32, low: i32, high: i32) -> Result<f32, E> {
    crate::rig::within(value, low as f32..=high as f32)
}

/// A number from `LOW` to `HIGH`.
pub(crate) fn number<'de, D: Deserializer<'de>, const LOW: i32, const HIGH: i32>(
    input: D,
) -> Result<f32, D::Error> {
    checked(f32::deserialize(input)?, LOW, HIGH)
}

/// A whole number from `LOW` to `HIGH`.
pub(crate) fn whole<'de, D: Deserializer<'de>, const LOW: u32, const HIGH: u32>(
    input: D,
) -> Result<u32, D::Error> {
    crate::rig::within(u32::deserialize(input)?, LOW..=HIGH)
}

/// One number, or the least and the greatest in either order.
pub(crate) fn span<'de, D: Deserializer<'de>, const LOW: i32, const HIGH: i32>(
    input: D,
) -> Result<[f32; 2], D::Error> {
    match *Numbers::deserialize(input)?.as_slice() {
        [only] => Ok([checked(only, LOW, HIGH)?; 2]),
        [a, b] => {
            let (a, b) = (checked(a, LOW, HIGH)?, checked(b, LOW, HIGH)?);
            Ok([a.min(b), a.max(b)])
        }
        _ => Err(Error::custom("expected a number, or the least and the greatest")),
    }
}

/// Three numbers.
pub(crate) fn triple<'de, D: Deserializer<'de>, const LOW: i32, const HIGH: i32>(
    input: D,
) -> Result<[f32; 3], D::Error> {
    match Vec::<f32>::deserialize(input)?[..] {
        [x, y, z] => Ok([checked(x, LOW, HIGH)?, checked(y, LOW, HIGH)?, checked(z, LOW, HIGH)?]),
        ref other => Err(Error::custom(format!("expected 3 numbers, found {}", other.len()))),
    }
}

/// Declares an enum that files and commands spell in any case. The first variant is the default.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident {
        $(#[$first_meta:meta])* $first:ident, $($(#[$variant_meta:meta])* $variant:ident,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub enum $name {
            $(#[$first_meta])* #[default] $first,
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant, after its name.
            pub const ALL: &[(&str, Self)] =
                &[(stringify!($first), Self::$first), $((stringify!($variant), Self::$variant)),*];
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(word: String) -> Result<Self, String> {
                $crate::fx::values::choose(&word, Self::ALL)
            }
        }
    };
}
pub(crate) use words;

pub(crate) fn choose<T: Copy>(word: &str, options: &[(&str, T)]) -> Result<T, String> {
    let found = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, option)| *option).ok_or_else(|| {
        let names: Vec<_> = options.iter().map(|(name, _)| name.to_lowercase()).collect();
        format!("`{word:.80}` is not one of {}", names.join(", "))
    })
}

/// One number or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
enum Numbers {
    One(f32),
    Many(Vec<f32>),
}

impl Numbers {
    fn as_slice(&self) -> &[f32] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Many(numbers) => numbers,
        }
    }
}
