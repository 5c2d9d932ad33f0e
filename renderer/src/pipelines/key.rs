//! What tells one pipeline, or one compiled shader, from another.

use std::sync::Arc;

use crumple_shaders::{Binding, Library, Request, Shader};

use crate::backend::{RasterState, SetLayout, Targets};
use crate::shared::Features;

/// Shaders, and the variant of them that is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    /// A compute shader, or a vertex shader and perhaps a fragment shader.
    pub shaders: &'static [&'static str],
    /// For what changes a shader's inputs or outputs. Each costs a compile of the source.
    pub define: Option<&'static str>,
    /// Bits of [`crate::shared::feature`].
    pub features: Features,
}

impl Program {
    pub const fn new(shaders: &'static [&'static str]) -> Self {
        Self { shaders, define: None, features: 0 }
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
        let define = self.program.define;
        let paths = self.program.shaders.iter();
        paths.map(move |path| ShaderKey { path, define, sets: self.sets.clone() })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ShaderKey {
    pub path: &'static str,
    define: Option<&'static str>,
    sets: Vec<Arc<SetLayout>>,
}

impl ShaderKey {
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
            defines: self.define.map(|name| (name, "1")).as_slice(),
            bindings: &bindings.collect::<Vec<_>>(),
            embedded_only,
        })
    }
}
