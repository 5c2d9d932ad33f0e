//! Counts what a compiled shader does.

use std::collections::HashMap;

use crate::Shader;

const HEADER_WORDS: usize = 5;
const FUNCTION: u32 = 54;
const FUNCTION_END: u32 = 56;
const FUNCTION_CALL: u32 = 57;
/// From `OpImageSampleImplicitLod` to `OpImageDrefGather`.
const TEXTURE_READS: std::ops::RangeInclusive<u32> = 87..=97;

/// A shader's SPIR-V with every call written out in place. Loops count once, and both sides of a
/// branch count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Of every kind.
    pub instructions: u64,
    /// Samples and fetches.
    pub texture_reads: u64,
}

/// Each function's own work and the functions that it calls, by its id.
type Functions = HashMap<u32, (Work, Vec<u32>)>;

impl Shader {
    /// What its entry point does.
    pub fn work(&self) -> Work {
        let (mut functions, mut open) = (Functions::new(), None);
        // The compiler writes `main` first.
        let mut main = None;
        let mut rest = &self.spirv[HEADER_WORDS..];
        while let Some(&first) = rest.first() {
            let (words, after) = rest.split_at((first >> 16) as usize);
            rest = after;
            match (first & 0xFFFF, open) {
                (FUNCTION, _) => (open, main) = (Some(words[2]), main.or(Some(words[2]))),
                (FUNCTION_END, _) => open = None,
                (opcode, Some(id)) => {
                    let (work, calls) = functions.entry(id).or_default();
                    work.instructions += 1;
                    work.texture_reads += u64::from(TEXTURE_READS.contains(&opcode));
                    calls.extend((opcode == FUNCTION_CALL).then(|| words[3]));
                }
                (_, None) => {}
            }
        }
        main.map(|id| total(&mut functions, id)).unwrap_or_default()
    }
}

/// Adds a function's calls into it, once. GLSL has no recursion.
fn total(functions: &mut Functions, id: u32) -> Work {
    let (mut work, calls) = functions.remove(&id).unwrap_or_default();
    for called in calls.into_iter().map(|callee| total(functions, callee)) {
        work.instructions = work.instructions.saturating_add(called.instructions);
        work.texture_reads = work.texture_reads.saturating_add(called.texture_reads);
    }
    functions.insert(id, (work, Vec::new()));
    work
}
