//! The kinds of pass, and the uses of resources that each implies.

use std::sync::Arc;

use ash::vk::PipelineStageFlags2 as Stages;

use super::Bindings;
use crate::backend::{
    Access, Attachment, DrawCall, Image, RasterState, Rect, Resource, Slice, Targets, Texels,
};
use crate::pipelines::Program;

pub(super) struct Pass {
    pub name: &'static str,
    pub work: Work,
}

pub(super) enum Work {
    CopyBuffer {
        from: Slice,
        to: Slice,
    },
    CopyToImage {
        regions: Vec<Texels>,
        to: Arc<Image>,
    },
    CopyFromImage {
        from: Arc<Image>,
        to: Texels,
    },
    Stretch {
        from: Arc<Image>,
        to: Arc<Image>,
    },
    Clear(Arc<Image>),
    MakeMips(Arc<Image>),
    /// Dispatches that may overlap, and what is offered to them all.
    Compute {
        bindings: Bindings,
        dispatches: Vec<Dispatch>,
    },
    Raster(Raster),
    /// Makes a buffer ready for the CPU to read.
    ReadBack(Slice),
    /// Makes an image ready for a use outside the graph.
    HandOver(Arc<Image>, Access),
}

pub struct Dispatch {
    pub program: Program,
    pub bindings: Bindings,
    /// It runs at least this many.
    pub threads: [u32; 3],
}

/// Draws to attachments.
#[derive(Default)]
pub struct Raster {
    pub color: Option<Attachment>,
    pub depth: Option<Attachment>,
    /// The pixels to clear and draw, if not all.
    pub area: Option<Rect>,
    /// Offered to every draw.
    pub bindings: Bindings,
    pub draws: Vec<Draw>,
}

pub struct Draw {
    pub program: Program,
    pub state: RasterState,
    pub bindings: Bindings,
    /// One for each of the state's vertex streams.
    pub streams: Vec<Slice>,
    pub scissor: Option<Rect>,
    pub call: DrawCall,
}

impl Draw {
    /// One triangle that covers the picture, for a program that starts with `fullscreen.vert`.
    pub fn fullscreen(program: Program, state: RasterState) -> Self {
        let (bindings, streams) = Default::default();
        Self { program, state, bindings, streams, scissor: None, call: DrawCall::Vertices(3) }
    }
}

impl Raster {
    fn target(&self) -> &Image {
        let attachment = self.color.as_ref().or(self.depth.as_ref());
        &attachment.expect("a raster pass has an attachment").image
    }

    pub(super) fn area(&self) -> Rect {
        self.area.unwrap_or(Rect::whole(self.target().size()))
    }

    pub(super) fn targets(&self) -> Targets {
        let [color, depth] =
            [&self.color, &self.depth].map(|a| Some(a.as_ref()?.image.desc.format));
        Targets { color, depth, samples: self.target().desc.samples }
    }

    fn uses(&self) -> Vec<(Resource<'_>, Access)> {
        let stages = Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER;
        let mut uses: Vec<_> = self.bindings.values().map(|bound| bound.usage(stages)).collect();
        uses.extend(self.color.iter().map(|color| ((&color.image).into(), Access::COLOR_TARGET)));
        uses.extend(self.depth.iter().map(|depth| ((&depth.image).into(), Access::DEPTH_TARGET)));
        for draw in &self.draws {
            uses.extend(draw.bindings.values().map(|bound| bound.usage(stages)));
            uses.extend(draw.streams.iter().map(|stream| (stream.into(), Access::VERTICES)));
            match &draw.call {
                DrawCall::Vertices(_) => {}
                DrawCall::Indexed(indices) => uses.push((indices.into(), Access::INDICES)),
                DrawCall::Indirect { indices, commands, count } => uses.extend([
                    (indices.into(), Access::INDICES),
                    (commands.into(), Access::INDIRECT),
                    (count.into(), Access::INDIRECT),
                ]),
            }
        }
        uses
    }
}

impl Work {
    /// Those that its dispatches or draws share, and then the own of each.
    pub fn bindings_mut(&mut self) -> Vec<&mut Bindings> {
        match self {
            Self::Compute { bindings, dispatches } => [bindings]
                .into_iter()
                .chain(dispatches.iter_mut().map(|it| &mut it.bindings))
                .collect(),
            Self::Raster(Raster { bindings, draws, .. }) => {
                [bindings].into_iter().chain(draws.iter_mut().map(|it| &mut it.bindings)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn uses(&self) -> Vec<(Resource<'_>, Access)> {
        match self {
            Self::CopyBuffer { from, to } => {
                vec![(from.into(), Access::COPY_FROM_BUFFER), (to.into(), Access::COPY_TO_BUFFER)]
            }
            Self::CopyToImage { regions, to } => {
                let sources =
                    regions.iter().map(|from| ((&from.data).into(), Access::COPY_FROM_BUFFER));
                sources.chain([(to.into(), Access::COPY_TO_IMAGE)]).collect()
            }
            Self::CopyFromImage { from, to } => vec![
                (from.into(), Access::COPY_FROM_IMAGE),
                ((&to.data).into(), Access::COPY_TO_BUFFER),
            ],
            Self::Stretch { from, to } => {
                vec![(from.into(), Access::COPY_FROM_IMAGE), (to.into(), Access::COPY_TO_IMAGE)]
            }
            Self::Clear(image) => vec![(image.into(), Access::COPY_TO_IMAGE)],
            // It needs a barrier between levels, and places them all itself.
            Self::MakeMips(_) => Vec::new(),
            Self::Compute { bindings, dispatches } => {
                let own = dispatches.iter().flat_map(|dispatch| dispatch.bindings.values());
                bindings
                    .values()
                    .chain(own)
                    .map(|bound| bound.usage(Stages::COMPUTE_SHADER))
                    .collect()
            }
            Self::Raster(raster) => raster.uses(),
            Self::ReadBack(data) => vec![(data.into(), Access::HOST_READ)],
            Self::HandOver(image, access) => vec![(image.into(), *access)],
        }
    }
}
