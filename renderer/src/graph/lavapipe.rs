//! Keeping clear of a fault in Mesa 22's lavapipe, which notes each uniform that a shader
//! branches on at the wrong place in its memory. For a pipeline's fourth uniform buffer that
//! place is in use, and past the seventh it is outside the allocation.

use super::Bindings;
use crate::backend::Descriptor;
use crate::error::{Error, Result};

const MOST_UNIFORMS: usize = 7;
/// It is only ever multiplied by a normal, so no branch depends on it alone.
const NEVER_BRANCHED_ON: &str = "sky_irradiance";

/// Puts a harmless buffer in the fourth place. `own` are the bindings of the pass's draws.
pub(super) fn arrange(
    pass: &str,
    shared: &mut Bindings,
    own: &[&mut Bindings],
    spare: &Descriptor,
) -> Result<()> {
    let unused = ("unused", spare.clone());
    let harmless = shared.descriptors.iter().position(|(name, _)| *name == NEVER_BRANCHED_ON);
    let fourth = harmless.map_or_else(|| unused.clone(), |at| shared.descriptors.remove(at));
    let places: Vec<_> = uniforms(shared).collect();
    let at = places.get(3).copied().unwrap_or(shared.descriptors.len());
    let padding = std::iter::repeat_n(unused, 3_usize.saturating_sub(places.len()));
    shared.descriptors.splice(at..at, padding.chain([fourth]));

    let most_own = own.iter().map(|it| uniforms(it).count()).max().unwrap_or(0);
    let count = uniforms(shared).count() + most_own;
    if count > MOST_UNIFORMS {
        let problem = format!("{pass} has {count} uniform buffers; lavapipe takes {MOST_UNIFORMS}");
        return Err(Error::Limit(problem));
    }
    Ok(())
}

fn uniforms(bindings: &Bindings) -> impl Iterator<Item = usize> {
    let numbered = bindings.values().enumerate();
    numbered.filter(|(_, it)| matches!(it, Descriptor::Uniform(_))).map(|(place, _)| place)
}
