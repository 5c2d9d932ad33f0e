//! Crumple's GLSL, and the compiler, reflection and cache around it.
//!
//! Shaders carry no `#version` and no set or binding numbers: a [`Library`] supplies the first,
//! and fills in the others by name from the [`Binding`]s that each [`Request`] offers.
//!
//! ```
//! use crumple_shaders::Library;
//!
//! // A file in `my_game/shaders` replaces the embedded one of the same name.
//! let library = Library::new(vec!["my_game/shaders".into()], None);
//! assert!(library.tunables().iter().any(|constant| constant.cvar.starts_with("r.")));
//! ```

mod bindings;
mod cache;
mod compiler;
mod library;
mod looks;
mod sources;
mod tunables;
mod unit;
mod work;

pub use bindings::{Binding, BindingKind};
pub use library::Library;
pub use looks::{LOOKS_FILE, Look, LookKind, look_key};
pub use sources::{embedded, is_glsl};
pub use tunables::{MAX_TUNABLES, Tunable};
pub use work::Work;

/// One variant of one shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// Its path from the shader root, such as `post/tonemap.comp`.
    pub path: &'a str,
    /// The name and value of each macro to define.
    pub defines: &'a [(&'a str, &'a str)],
    /// The resources that it may use.
    pub bindings: &'a [Binding],
    /// Ignores the override folders, for a fallback when their files are broken at start.
    pub embedded_only: bool,
}

/// A compiled shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// SPIR-V 1.5, with the entry point `main`.
    pub spirv: Vec<u32>,
    /// Where in a pipeline it runs.
    pub stage: Stage,
    /// A compute shader's local size; ones for other stages.
    pub group_size: [u32; 3],
    /// Itself and every include, with any name that would take an include's place if it existed.
    pub files: Vec<String>,
    /// The slots of the tunables that those files declare.
    pub tunables: Vec<usize>,
}

/// A stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A `.vert` file.
    Vertex,
    /// A `.frag` file.
    Fragment,
    /// A `.comp` file.
    Compute,
}

impl Stage {
    fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "vert" => Some(Self::Vertex),
            "frag" => Some(Self::Fragment),
            "comp" => Some(Self::Compute),
            _ => None,
        }
    }
}

/// Why a shader did not compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// One or more lines of `file:line: text`, with the real path of a file that is on disk.
    pub message: String,
    /// The files read or looked for, any of which could fix it by changing.
    pub files: Vec<String>,
}
