//! Runs shaderc on a [`Unit`], and points its errors at the files that people edit.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use shaderc::{
    CompileOptions, EnvVersion, IncludeType, ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv,
};

use crate::unit::Unit;
use crate::{MAX_TUNABLES, Request, Stage};

const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 10_000;
/// Later errors mostly follow from the first.
const MAX_ERROR_LINES: usize = 5;

/// Made on first use, since a start with a warm cache never needs it.
#[derive(Default)]
pub(crate) struct Compiler {
    shaderc: Arc<OnceLock<shaderc::Result<shaderc::Compiler>>>,
    warming_up: OnceLock<JoinHandle<()>>,
}

impl Drop for Compiler {
    /// The process must not exit while glslang is using its globals.
    fn drop(&mut self) {
        self.warming_up.take().map(JoinHandle::join);
    }
}

/// What comes before the first line of every shader.
pub(crate) fn preamble() -> String {
    format!(
        "#version 460\nuniform Tunables {{ vec4 values[{MAX_TUNABLES}]; }} tunables;\n#line 1\n"
    )
}

impl Compiler {
    /// glslang builds its tables of built-in functions during its first job.
    pub fn warm_up(&self) {
        let spare = Self { shaderc: self.shaderc.clone(), warming_up: OnceLock::new() };
        let job = move || {
            let request = Request { path: "empty.comp", ..Request::default() };
            spare.compile(&Unit::default(), "void main() {}", &request, Stage::Compute).ok();
        };
        self.warming_up.get_or_init(|| thread::spawn(job));
    }

    pub fn compile(
        &self,
        unit: &Unit,
        root: &str,
        request: &Request,
        stage: Stage,
    ) -> Result<Vec<u32>, String> {
        let compiler = self
            .shaderc
            .get_or_init(shaderc::Compiler::new)
            .as_ref()
            .map_err(ToString::to_string)?;
        let kind = match stage {
            Stage::Vertex => ShaderKind::Vertex,
            Stage::Fragment => ShaderKind::Fragment,
            Stage::Compute => ShaderKind::Compute,
        };
        let options = options(unit, request).map_err(|error| error.to_string())?;
        match compiler.compile_into_spirv(
            &(preamble() + root),
            kind,
            request.path,
            "main",
            Some(&options),
        ) {
            Ok(artifact) => Ok(artifact.as_binary().to_vec()),
            Err(shaderc::Error::CompilationError(_, log)) => Err(relabel(&log, unit)),
            Err(error) => Err(format!("{}: {error}", request.path)),
        }
    }
}

fn options<'a>(unit: &'a Unit, request: &Request) -> shaderc::Result<CompileOptions<'a>> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    // With 1.6, `discard` and the group size would each need a device feature.
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_auto_bind_uniforms(true);
    options.set_suppress_warnings();
    for (name, value) in request.defines {
        options.add_macro_definition(name, Some(value));
    }
    let count = Cell::new(0);
    options.set_include_callback(move |target, form, from, depth| {
        if depth > MAX_INCLUDE_DEPTH || count.replace(count.get() + 1) > MAX_INCLUDES {
            count.set(MAX_INCLUDES + 1);
            return Err("the includes form a loop; an include guard would end it".to_owned());
        }
        // shaderc tries the `<>` form after the quoted one fails, so both look for both.
        let generated =
            (form == IncludeType::Standard).then(|| unit.include(&format!("<{target}>"), from));
        let (resolved_name, file) =
            generated.flatten().or_else(|| unit.include(target, from)).ok_or("no such file")?;
        Ok(ResolvedInclude { resolved_name, content: file.text.clone() })
    });
    Ok(options)
}

/// The compiler sees only names, because a real path may hold characters that `#line` cannot.
fn relabel(log: &str, unit: &Unit) -> String {
    let relabelled = log.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let labelled = line
            .split_once(':')
            .and_then(|(name, rest)| Some(format!("{}:{rest}", unit.get(name)?.label)));
        labelled.as_deref().unwrap_or(line).replacen(" error: ", " ", 1).replacen(" '' : ", "", 1)
    });
    relabelled.take(MAX_ERROR_LINES).collect::<Vec<_>>().join("\n")
}
