//! Tells a pass that keeps an image when to bake it again.

use std::collections::HashMap;

use super::ShaderKey;

/// How often each shader, or a tunable that it reads, has changed.
#[derive(Default)]
pub struct Versions(HashMap<&'static str, u64>);

impl Versions {
    /// Changes whenever any of these shaders does.
    pub fn of(&self, shaders: &[&str]) -> u64 {
        shaders.iter().filter_map(|path| self.0.get(path)).sum()
    }

    pub(super) fn advance<'a>(&mut self, shaders: impl IntoIterator<Item = &'a ShaderKey>) {
        shaders.into_iter().for_each(|key| *self.0.entry(key.path).or_default() += 1);
    }
}
