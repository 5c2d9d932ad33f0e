//! What tells one pipeline, or one compiled shader, from another.

use std::sync::Arc;

use crumple_shaders::{Binding, Library, Request, Shader};

use crate::backend::{RasterState, SetLayout, Targets};
use crate::shared::Features;
use crate::stats::ShaderCost;

/// Shaders, and the variant of them that is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    /// A compute shader, or a vertex shader and perhaps a fragment shader.
    pub shaders: &'static [&'static str],
    /// For what changes a shader's inputs or outputs. Each costs a compile of the source.
    pub define: Option<&'static str>,
    /// Bits of [`crate::shared::feature`].
    pub features: Features,
    /// Macros for the last shader alone.
    pub switches: Switches,
}

/// A set of macros, which take code out of the SPIR-V itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Switches {
    names: &'static [&'static str],
    /// A bit for each name.
    on: u32,
}

impl Switches {
    const NONE: Self = Self { names: &[], on: 0 };

    pub fn new(names: &'static [&'static str], is_on: impl Fn(&str) -> bool) -> Self {
        Self { names, on: (0..).zip(names).map(|(bit, name)| u32::from(is_on(name)) << bit).sum() }
    }

    fn defines(self) -> impl Iterator<Item = &'static str> {
        (0..).zip(self.names).filter(move |(bit, _)| self.on >> bit & 1 != 0).map(|(_, name)| *name)
    }
}

impl Program {
    pub const fn new(shaders: &'static [&'static str]) -> Self {
        Self { shaders, define: None, features: 0, switches: Switches::NONE }
    }

    pub fn with_features(self, features: Features) -> Self {
        Self { features, ..self }
    }

    pub fn define_if(self, enabled: bool, name: &'static str) -> Self {
        Self { define: enabled.then_some(name), ..self }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub program: Program,
    pub sets: Vec<Arc<SetLayout>>,
    pub raster: Option<(RasterState, Targets)>,
}

impl PipelineKey {
    pub(super) fn shaders(&self) -> impl Iterator<Item = ShaderKey> {
        let Program { shaders, define, switches, .. } = self.program;
        (1..).zip(shaders).map(move |(count, path)| {
            let switches = if count == shaders.len() { switches } else { Switches::NONE };
            ShaderKey { path, define, switches, sets: self.sets.clone() }
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ShaderKey {
    pub path: &'static str,
    define: Option<&'static str>,
    switches: Switches,
    sets: Vec<Arc<SetLayout>>,
}

impl ShaderKey {
    pub fn cost(&self, shader: &Shader) -> ShaderCost {
        ShaderCost { path: self.path, defines: self.defines().collect(), work: shader.work() }
    }

    fn defines(&self) -> impl Iterator<Item = &'static str> {
        self.define.into_iter().chain(self.switches.defines())
    }

    pub fn compile(
        &self,
        library: &Library,
        embedded_only: bool,
    ) -> Result<Shader, crumple_shaders::Error> {
        let bindings = (0..).zip(&self.sets).flat_map(|(set, layout)| {
            let numbered = (0..).zip(&layout.bindings);
            numbered.map(move |(binding, &(name, kind))| Binding { name, kind, set, binding })
        });
        library.compile(&Request {
            path: self.path,
            defines: &self.defines().map(|name| (name, "1")).collect::<Vec<_>>(),
            bindings: &bindings.collect::<Vec<_>>(),
            embedded_only,
        })
    }
}
