//! The kinds of parameter, and the values that each takes.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Texture, Value, is_same_name};
use crate::files::resolve;
use crate::{Error, Gradients, SpecPanorama};

/// One of a few named options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The options.
    pub names: &'static [&'static str],
    /// The one that is chosen.
    pub index: usize,
}

pub(crate) enum Slot<'a> {
    Numbers(&'a mut [f32]),
    Mask(&'a mut u32),
    Switch(&'a mut bool),
    Choice(&'a mut Choice),
    File(&'a mut dyn Loaded),
    /// The name of a GLSL file.
    Shader(&'a mut Option<String>),
}

/// A parameter that is read from a file.
pub(crate) trait Loaded {
    /// With none, it has its default.
    fn file(&self) -> Option<&Path>;

    /// Reads another file, or with none goes back to the default.
    fn open(&mut self, path: Option<PathBuf>) -> Result<(), Error>;
}

/// A type that a parameter can have.
pub(crate) trait Kind {
    fn slot(&mut self) -> Slot<'_>;
}

macro_rules! kinds {
    ($($type:ty => $slot:expr,)*) => {$(
        impl Kind for $type {
            fn slot(&mut self) -> Slot<'_> {
                $slot(self)
            }
        }
    )*};
}

kinds! {
    f32 => |number| Slot::Numbers(std::slice::from_mut(number)),
    [f32; 2] => Slot::Numbers,
    [f32; 3] => Slot::Numbers,
    [f32; 4] => Slot::Numbers,
    u32 => Slot::Mask,
    bool => Slot::Switch,
    Choice => Slot::Choice,
    Texture => Slot::File,
    SpecPanorama => Slot::File,
    Arc<Gradients> => Slot::File,
}

/// Why a value was not taken.
pub(crate) enum Refusal {
    /// What would have been.
    Takes(String),
    File(Error),
}

impl Slot<'_> {
    pub fn value(&self) -> Value {
        match self {
            Self::Numbers(numbers) => Value::Numbers(numbers.to_vec()),
            Self::Mask(bits) => Value::Whole(**bits),
            Self::Switch(is_on) => Value::Switch(**is_on),
            Self::Choice(choice) => Value::Text(choice.names[choice.index].to_owned()),
            Self::Shader(file) => Value::Text(file.as_deref().unwrap_or_default().to_owned()),
            Self::File(loaded) => {
                let file = loaded.file().unwrap_or(Path::new(""));
                Value::Text(file.display().to_string())
            }
        }
    }

    /// A texture's file is found relative to `folder`.
    pub fn set(
        &mut self,
        value: &Value,
        range: &RangeInclusive<f32>,
        folder: &Path,
    ) -> Result<(), Refusal> {
        let fits = |numbers: &[f32]| numbers.iter().all(|number| range.contains(number));
        match (&mut *self, value) {
            (Self::Numbers(old), Value::Numbers(new)) if old.len() == new.len() && fits(new) => {
                old.copy_from_slice(new);
            }
            (Self::Numbers([old]), &Value::Whole(new)) if fits(&[new as f32]) => *old = new as f32,
            (Self::Mask(old), Value::Whole(new)) => **old = *new,
            (Self::Switch(old), Value::Switch(new)) => **old = *new,
            (Self::Switch(old), Value::Whole(new @ (0 | 1))) => **old = *new == 1,
            (Self::Choice(choice), Value::Text(_) | Value::Whole(_)) => {
                let wanted = value.to_string();
                match choice.names.iter().position(|name| is_same_name(name, &wanted)) {
                    Some(index) => choice.index = index,
                    None => return Err(Refusal::Takes(self.expectation(range))),
                }
            }
            (Self::File(loaded), Value::Text(file)) => {
                let path = (!file.is_empty()).then(|| resolve(folder, file));
                loaded.open(path).map_err(Refusal::File)?;
            }
            (Self::Shader(old), Value::Text(file)) => {
                // A file that is not in `folder` is looked for among the shaders.
                let found =
                    std::path::absolute(resolve(folder, file)).ok().filter(|it| it.is_file());
                let name = found.map_or(file.clone(), |path| path.display().to_string());
                **old = Some(name).filter(|name| !name.is_empty());
            }
            _ => return Err(Refusal::Takes(self.expectation(range))),
        }
        Ok(())
    }

    fn expectation(&self, range: &RangeInclusive<f32>) -> String {
        match self {
            Self::Numbers(numbers) => {
                let count = ["a number", "two numbers", "three numbers", "four numbers"];
                format!("{} from {} to {}", count[numbers.len() - 1], range.start(), range.end())
            }
            Self::Mask(_) => format!("a whole number from 0 to {}", u32::MAX),
            Self::Switch(_) => "true or false".to_owned(),
            Self::Choice(choice) => format!("one of {}", choice.names.join(", ")),
            Self::Shader(_) => "the name of a GLSL file, or \"\" for none".to_owned(),
            Self::File(_) => "the name of a file, or \"\" for the default".to_owned(),
        }
    }
}
