//! Plans: everything that a view might draw, in the order of its draw calls.
//!
//! A plan depends on how many instances of each assembly there are, not on where they are, so
//! it lasts from frame to frame. The GPU decides what of it is visible, and in what detail.

use std::collections::HashMap;
use std::ops::Range;

use crumple_content::{AlphaMode, Material, Topology};

use super::store::StoredPiece;
use super::{Group, Store};
use crate::backend::{Buffer, Faces, Memory, Slice};
use crate::error::Result;
use crate::frame::ModelId;
use crate::graph::Graph;
use crate::shared::{Features, RUN_LENGTH, Run, feature, when};

/// Each run counts the commands of those before it in its batch, so batches are kept short.
const MOST_RUNS_IN_A_BATCH: usize = 256;

/// What the runs of one draw call share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Look {
    /// `None` for a shadow caster whose material makes no difference.
    pub material: Option<(ModelId, usize)>,
    pub faces: Faces,
    pub damage: Features,
}

impl Look {
    pub(super) fn of(
        piece: &StoredPiece,
        group: &Group,
        model: ModelId,
        material: &Material,
    ) -> Self {
        // A broken pane shows the inside of its body, where a model may have no faces.
        let is_opened = group.kind.damage & feature::CRACKS != 0 && !material.is_see_through();
        let front_only = !material.double_sided && material.water.is_none() && !is_opened;
        Self {
            material: Some((model, piece.material)),
            faces: Faces { front_only, mirrored: piece.mirrored != group.kind.mirrored },
            damage: match &material.water {
                Some(water) => when(water.waves_radius > 0.0, feature::WAVES),
                None => group.kind.damage & !when(!material.is_pane, feature::CRACKS),
            },
        }
    }
}

/// One indirect draw call.
pub struct Batch {
    pub look: Look,
    pub runs: Range<u32>,
}

pub struct Plan {
    pub runs: Slice,
    /// The indices of the runs that have several instances, if any has.
    pub crowded_runs: Option<Slice>,
    pub batches: Vec<Batch>,
    /// How many pieces are drawn if all are visible.
    pub placements: u32,
}

impl Plan {
    pub fn run_count(&self) -> u32 {
        self.batches.last().map_or(0, |batch| batch.runs.end)
    }
}

/// A plan being written.
#[derive(Default)]
pub(super) struct Draft {
    runs: Vec<Run>,
    batches: Vec<Batch>,
    placements: u32,
    /// Of the runs that are pushed from now on.
    pub waves_radius: f32,
}

impl Draft {
    pub fn push(&mut self, look: Look, piece: u32, lods: &Range<u32>, instances: Range<u32>) {
        for first_instance in instances.clone().step_by(RUN_LENGTH as usize) {
            let instance_count = (instances.end - first_instance).min(RUN_LENGTH);
            let index = self.runs.len() as u32;
            let joins =
                |batch: &Batch| batch.look == look && batch.runs.len() < MOST_RUNS_IN_A_BATCH;
            if !self.batches.last().is_some_and(joins) {
                self.batches.push(Batch { look, runs: index..index });
            }
            let batch = self.batches.last_mut().expect("one was just added");
            batch.runs.end += 1;
            self.runs.push(Run {
                piece,
                first_instance,
                instance_count,
                first_lod: lods.start,
                lod_count: lods.len() as u32,
                first_placement: self.placements,
                batch_start: batch.runs.start,
                waves_radius: self.waves_radius,
            });
            self.placements += instance_count;
        }
    }

    /// A plan that lasts for this frame.
    pub fn stage(self, graph: &mut Graph) -> Result<Plan> {
        let crowded = (0_u32..).zip(&self.runs).filter(|(_, run)| run.instance_count > 1);
        let crowded: Vec<_> = crowded.map(|(index, _)| index).collect();
        Ok(Plan {
            runs: graph.stage(&self.runs)?,
            crowded_runs: (!crowded.is_empty()).then(|| graph.stage(&crowded)).transpose()?,
            batches: self.batches,
            placements: self.placements,
        })
    }

    fn keep(self, graph: &mut Graph) -> Result<Plan> {
        let staged = self.stage(graph)?;
        let mut keep = |staged: Slice| {
            let lasting = Buffer::new(graph.device(), "plan", staged.size, Memory::Device)?.whole();
            graph.copy(staged, lasting.clone());
            Result::Ok(lasting)
        };
        let crowded_runs = staged.crowded_runs.map(&mut keep).transpose()?;
        Ok(Plan { runs: keep(staged.runs)?, crowded_runs, ..staged })
    }
}

/// The lasting plans, and what they were made from.
pub struct Plans {
    pub opaque: Plan,
    pub shadow: Plan,
    /// Whether any material names a user's function, which may read the noise.
    pub has_surface_functions: bool,
    /// For each group, its pieces that are sorted anew in every frame.
    pub(super) see_through: Vec<Vec<usize>>,
    made_from: (Vec<Group>, u32, bool),
}

struct Entry<'a> {
    look: Look,
    piece: &'a StoredPiece,
    lods: &'a Range<u32>,
    group: &'a Group,
}

impl Plans {
    pub fn suit(&self, store: &Store, groups: &[Group], see_through_casts: bool) -> bool {
        let (old_groups, version, cast) = &self.made_from;
        (old_groups.as_slice(), *version, *cast) == (groups, store.version(), see_through_casts)
    }

    pub fn new(
        graph: &mut Graph,
        store: &Store,
        groups: &[Group],
        see_through_casts: bool,
    ) -> Result<Self> {
        let (mut opaque, mut casters) = (Vec::new(), Vec::new());
        let mut see_through = vec![Vec::new(); groups.len()];
        let mut has_surface_functions = false;
        for (group, sorted) in groups.iter().zip(&mut see_through) {
            let assembly = store.assembly(group.kind.assembly).expect("groups are of stored ones");
            for (index, piece) in assembly.pieces.iter().enumerate() {
                let material = store.materials(assembly.model).get(piece.material);
                has_surface_functions |= material.surface_function.is_some();
                let look = Look::of(piece, group, assembly.model, material);
                let entry = Entry { look, piece, lods: &piece.geometry.lods, group };
                let has_faces = material.topology == Topology::Triangles;
                if has_faces
                    && material.water.is_none()
                    && (see_through_casts || !material.is_see_through())
                {
                    casters.push(entry.as_caster(material));
                }
                if material.water.is_some() || material.is_see_through() {
                    sorted.push(index);
                } else {
                    opaque.push(entry);
                }
            }
        }
        Ok(Self {
            opaque: occluders_first(opaque).keep(graph)?,
            shadow: occluders_first(casters).keep(graph)?,
            see_through,
            has_surface_functions,
            made_from: (groups.to_vec(), store.version(), see_through_casts),
        })
    }
}

impl Entry<'_> {
    /// Both sides cast, since a wall with one face still keeps the sun out.
    fn as_caster(&self, material: &Material) -> Self {
        let is_cut_out = matches!(material.alpha_mode, AlphaMode::Mask(_));
        let look = Look {
            material: self.look.material.filter(|_| is_cut_out),
            faces: Faces::default(),
            damage: self.look.damage & feature::MOVES_VERTICES,
        };
        let lods = if is_cut_out { self.lods } else { &self.piece.geometry.shadow_lods };
        Self { look, lods, ..*self }
    }
}

/// Bulky things hide the most, so they go first: a building before a car, a car's shell before
/// its seats, and the flat ground last.
fn occluders_first(mut entries: Vec<Entry>) -> Draft {
    let volume = |entry: &Entry| entry.piece.bounds.size().product();
    let mut bulk = HashMap::new();
    for entry in &entries {
        let most = bulk.entry(entry.look).or_insert(0.0_f32);
        *most = most.max(volume(entry));
    }
    entries.sort_by(|a, b| {
        let by_look = bulk[&b.look].total_cmp(&bulk[&a.look]).then(a.look.cmp(&b.look));
        by_look.then(volume(b).total_cmp(&volume(a)))
    });
    let mut draft = Draft::default();
    for Entry { look, piece, lods, group } in entries {
        draft.push(look, piece.index, lods, group.instances.clone());
    }
    draft
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draw_calls_follow_looks_and_every_instance_gets_its_own_placement() {
        let look = |damage| Look { material: None, faces: Faces::default(), damage };
        let mut draft = Draft::default();
        draft.push(look(0), 7, &(0..3), 10..160);
        draft.push(look(0), 8, &(3..4), 10..160);
        draft.push(look(feature::DENTS), 7, &(0..3), 160..161);
        let batches: Vec<_> = draft.batches.iter().map(|batch| batch.runs.clone()).collect();
        assert_eq!(batches, [0..6, 6..7]);
        let firsts: Vec<_> = draft.runs.iter().map(|run| run.first_placement).collect();
        assert_eq!(firsts, [0, 64, 128, 150, 214, 278, 300]);
        assert_eq!((draft.placements, draft.runs[6].batch_start), (301, 6));
    }
}
