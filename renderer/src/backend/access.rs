//! How passes touch resources, and the barriers that follow from the order in which they do.

use ash::vk::{AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

const WRITES: Flags = Flags::from_raw(
    Flags::SHADER_STORAGE_WRITE.as_raw()
        | Flags::COLOR_ATTACHMENT_WRITE.as_raw()
        | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Flags::TRANSFER_WRITE.as_raw(),
);

/// One use of a resource. Buffers always have the undefined layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub stages: Stages,
    pub flags: Flags,
    pub layout: Layout,
}

impl Access {
    pub const COPY_FROM_BUFFER: Self = Self::buffer(Stages::ALL_TRANSFER, Flags::TRANSFER_READ);
    pub const COPY_TO_BUFFER: Self = Self::buffer(Stages::ALL_TRANSFER, Flags::TRANSFER_WRITE);
    pub const COPY_FROM_IMAGE: Self = Self::COPY_FROM_BUFFER.of_image(Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO_IMAGE: Self = Self::COPY_TO_BUFFER.of_image(Layout::TRANSFER_DST_OPTIMAL);
    /// Copies from one mip level to the next.
    pub const COPY_WITHIN_IMAGE: Self =
        Self::COPY_FROM_BUFFER.and(Flags::TRANSFER_WRITE).of_image(Layout::GENERAL);
    pub const VERTICES: Self = Self::buffer(Stages::VERTEX_INPUT, Flags::VERTEX_ATTRIBUTE_READ);
    pub const INDICES: Self = Self::buffer(Stages::VERTEX_INPUT, Flags::INDEX_READ);
    pub const INDIRECT: Self = Self::buffer(Stages::DRAW_INDIRECT, Flags::INDIRECT_COMMAND_READ);
    pub const HOST_READ: Self = Self::buffer(Stages::HOST, Flags::HOST_READ);
    pub const COLOR_TARGET: Self =
        Self::buffer(Stages::COLOR_ATTACHMENT_OUTPUT, Flags::COLOR_ATTACHMENT_READ)
            .and(Flags::COLOR_ATTACHMENT_WRITE)
            .of_image(Layout::COLOR_ATTACHMENT_OPTIMAL);
    pub const DEPTH_TARGET: Self = Self {
        stages: Stages::from_raw(
            Stages::EARLY_FRAGMENT_TESTS.as_raw() | Stages::LATE_FRAGMENT_TESTS.as_raw(),
        ),
        flags: Flags::DEPTH_STENCIL_ATTACHMENT_READ,
        layout: Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    }
    .and(Flags::DEPTH_STENCIL_ATTACHMENT_WRITE);
    pub const PRESENT: Self =
        Self::buffer(Stages::ALL_COMMANDS, Flags::NONE).of_image(Layout::PRESENT_SRC_KHR);

    pub const fn buffer(stages: Stages, flags: Flags) -> Self {
        Self { stages, flags, layout: Layout::UNDEFINED }
    }

    pub const fn of_image(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub const fn and(self, flags: Flags) -> Self {
        Self { flags: Flags::from_raw(self.flags.as_raw() | flags.as_raw()), ..self }
    }

    fn scope(self) -> (Stages, Flags) {
        (self.stages, self.flags)
    }

    pub(super) fn writes(self) -> bool {
        self.flags.intersects(WRITES)
    }
}

/// What must finish, and be made visible, before a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub before: Access,
    pub after: Access,
}

/// The uses of a resource that later ones may have to wait for. It lasts from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    layout: Layout,
    /// The last write, or change of layout.
    write: (Stages, Flags),
    /// The reads since then. The write is visible to all of them.
    reads: (Stages, Flags),
}

impl History {
    /// For an image whose contents are undefined, but which is not free before `stages`.
    pub fn undefined_until(stages: Stages) -> Self {
        Self { write: (stages, Flags::NONE), ..Self::default() }
    }

    /// For an image whose contents are of no use, and that anything may have been using.
    pub fn undefined_after_anything() -> Self {
        Self { write: (Stages::ALL_COMMANDS, Flags::MEMORY_WRITE), ..Self::default() }
    }

    /// Notes a use, and returns the barrier that must come before it.
    pub fn advance(&mut self, access: Access) -> Option<Barrier> {
        let Self { layout, write, reads } = *self;
        let changes_layout = access.layout != layout;
        if access.writes() || changes_layout {
            let reads_now = if access.writes() { Default::default() } else { access.scope() };
            let write_now = (access.stages, access.flags & WRITES);
            *self = Self { layout: access.layout, write: write_now, reads: reads_now };
            let before = Access { stages: write.0 | reads.0, flags: write.1, layout };
            let waits = changes_layout || !before.stages.is_empty();
            return waits.then_some(Barrier { before, after: access });
        }
        // The barrier covers every pair of stage and access read so far, so two masks can
        // stand for the set of pairs.
        self.reads = (reads.0 | access.stages, reads.1 | access.flags);
        let waits = self.reads != reads && !write.0.is_empty();
        waits.then_some(Barrier {
            before: Access { stages: write.0, flags: write.1, layout },
            after: Access { stages: self.reads.0, flags: self.reads.1, layout },
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const SAMPLED: Access = Access::buffer(Stages::FRAGMENT_SHADER, Flags::SHADER_SAMPLED_READ)
        .of_image(Layout::SHADER_READ_ONLY_OPTIMAL);
    const IMAGE_USES: [Access; 6] = [
        SAMPLED,
        Access { stages: Stages::COMPUTE_SHADER, ..SAMPLED },
        Access::COLOR_TARGET,
        Access::COPY_FROM_IMAGE,
        Access::COPY_TO_IMAGE,
        Access::COPY_WITHIN_IMAGE,
    ];
    const BUFFER_USES: [Access; 4] =
        [Access::COPY_TO_BUFFER, Access::VERTICES, Access::INDICES, Access::INDIRECT];

    #[test]
    fn a_repeated_read_waits_only_once() {
        let mut history = History::default();
        assert_eq!(history.advance(Access::COPY_TO_BUFFER), None);
        let barrier = history.advance(Access::VERTICES).unwrap();
        assert_eq!(barrier, Barrier { before: Access::COPY_TO_BUFFER, after: Access::VERTICES });
        assert_eq!(history.advance(Access::VERTICES), None);
    }

    /// Whether a chain of `barriers` makes `later` wait for `earlier`, and see what it wrote.
    fn is_ordered(earlier: Access, barriers: &[Option<Barrier>], later: Access) -> bool {
        let (mut waiting, mut available) = (Stages::NONE, !earlier.writes());
        let mut visible = available;
        for Barrier { before, after } in barriers.iter().flatten() {
            if before.stages.contains(earlier.stages) || before.stages.intersects(waiting) {
                waiting |= after.stages;
                available |= before.flags.contains(earlier.flags & WRITES);
                visible |= available
                    && after.stages.contains(later.stages)
                    && after.flags.contains(later.flags);
            }
        }
        visible && waiting.contains(later.stages)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn every_hazard_in_a_random_sequence_is_ordered(
            uses in prop_oneof![
                prop::collection::vec(prop::sample::select(&IMAGE_USES[..]), 1..12),
                prop::collection::vec(prop::sample::select(&BUFFER_USES[..]), 1..12),
            ]
        ) {
            let mut history = History::default();
            let barriers: Vec<_> = uses.iter().map(|&access| history.advance(access)).collect();
            let mut layout = Layout::UNDEFINED;
            for (j, &later) in uses.iter().enumerate() {
                if let Some(barrier) = barriers[j] {
                    prop_assert_eq!(barrier.before.layout, layout);
                    layout = barrier.after.layout;
                }
                prop_assert_eq!(layout, later.layout);
                for (i, &earlier) in uses[..j].iter().enumerate() {
                    let hazard = earlier.writes() || later.writes() || earlier.layout != layout;
                    prop_assert!(!hazard || is_ordered(earlier, &barriers[i + 1..=j], later));
                }
            }
        }
    }
}
