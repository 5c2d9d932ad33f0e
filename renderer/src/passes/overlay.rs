//! Debug lines and the user interface, blended over the finished picture in sRGB.

use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, Format};
use crumple_content as content;
use nalgebra::{Matrix4, Vector3};

use crate::backend::{
    Attachment, Blend, DrawCall, Image, ImageDesc, RasterState, Rect, Sampler, Texels, VertexStream,
};
use crate::error::{Error, Result};
use crate::frame::{Frame, Line, OverlayMesh, OverlayVertex};
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::pipelines::Program;
use crate::scene::checked_size;
use crate::shared::OverlayParams;
use crate::view::View;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct LineVertex {
    position: [f32; 3],
    color: [u8; 4],
}

const LINES: RasterState = RasterState {
    streams: &[VertexStream {
        stride: size_of::<LineVertex>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (0, Format::R32G32B32_SFLOAT, offset_of!(LineVertex, position)),
            (1, Format::R8G8B8A8_UNORM, offset_of!(LineVertex, color)),
        ],
    }],
    topology: vk::PrimitiveTopology::LINE_LIST,
    blend: Blend::Premultiplied,
    ..RasterState::PLAIN
};

const MESHES: RasterState = RasterState {
    streams: &[VertexStream {
        stride: size_of::<OverlayVertex>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (0, Format::R32G32_SFLOAT, offset_of!(OverlayVertex, position)),
            (1, Format::R8G8B8A8_UNORM, offset_of!(OverlayVertex, color)),
            (2, Format::R32G32_SFLOAT, offset_of!(OverlayVertex, uv)),
        ],
    }],
    blend: Blend::Premultiplied,
    ..RasterState::PLAIN
};

#[derive(Default)]
pub struct OverlayTextures(HashMap<u64, Arc<Image>>);

impl OverlayTextures {
    pub fn set(
        &mut self,
        graph: &mut Graph,
        key: u64,
        origin: Option<[u32; 2]>,
        image: &content::Image,
    ) -> Result<()> {
        let size = checked_size(image)?;
        let Some(origin) = origin else {
            let desc = ImageDesc::texture(Format::R8G8B8A8_UNORM, size);
            self.0.insert(key, graph.texture("an overlay texture", desc, &image.pixels)?);
            return Ok(());
        };
        let holds = |texture: &&Arc<Image>| {
            (0..2).all(|axis| origin[axis].saturating_add(size[axis]) <= texture.size()[axis])
        };
        let texture = self.0.get(&key).filter(holds).ok_or_else(|| {
            Error::Content(format!("overlay texture {key} has no {size:?} area at {origin:?}"))
        })?;
        if !image.pixels.is_empty() {
            let (data, area) = (graph.stage(&image.pixels)?, Rect { origin, size });
            graph.upload_texels(vec![Texels { data, area, layers: 0..1 }], texture);
        }
        Ok(())
    }

    pub fn remove(&mut self, key: u64) {
        self.0.remove(&key);
    }
}

pub fn render(
    graph: &mut Graph,
    view: &View,
    frame: &Frame,
    textures: &OverlayTextures,
    display: &Arc<Image>,
) -> Result<()> {
    let mut draws = Vec::new();
    if !frame.lines.is_empty() {
        draws.push(lines(graph, view, frame.lines)?);
    }
    for mesh in frame.overlay.iter().flat_map(|overlay| &overlay.meshes) {
        let in_range =
            mesh.indices.iter().max().is_some_and(|&i| (i as usize) < mesh.vertices.len());
        if let Some(texture) = textures.0.get(&mesh.texture).filter(|_| in_range) {
            draws.push(triangles(graph, mesh, texture, display.size())?);
        }
    }
    if !draws.is_empty() {
        let color = Some(Attachment::keep(display));
        graph.raster("overlay", Raster { color, draws, ..Raster::default() });
    }
    Ok(())
}

fn lines(graph: &mut Graph, view: &View, lines: &[Line]) -> Result<Draw> {
    let ends =
        |line: &Line| line.ends.map(|end| LineVertex { position: end.into(), color: line.color });
    let vertices: Vec<_> = lines.iter().flat_map(ends).collect();
    let params = OverlayParams { clip_from_input: view.clip_from_world().into() };
    Ok(Draw {
        program: Program::new(&["overlay/overlay.vert", "overlay/overlay.frag"]),
        state: LINES,
        bindings: Bindings::default().params(&params),
        streams: vec![graph.stage(&vertices)?],
        scissor: None,
        call: DrawCall::Vertices(vertices.len() as u32),
    })
}

fn triangles(
    graph: &mut Graph,
    mesh: &OverlayMesh,
    texture: &Arc<Image>,
    size: [u32; 2],
) -> Result<Draw> {
    let scale = Vector3::new(2.0 / size[0] as f32, 2.0 / size[1] as f32, 1.0);
    let clip_from_pixels =
        Matrix4::new_nonuniform_scaling(&scale).append_translation(&Vector3::new(-1.0, -1.0, 0.0));
    let params = OverlayParams { clip_from_input: clip_from_pixels.into() };
    let [left, top, right, bottom] = mesh.clip;
    let program = Program::new(&["overlay/overlay.vert", "overlay/overlay.frag"]);
    Ok(Draw {
        program: program.define_if(true, "TEXTURED"),
        state: MESHES,
        bindings: Bindings::default().sample("image", texture, Sampler::LINEAR).params(&params),
        streams: vec![graph.stage(&mesh.vertices)?],
        scissor: Some(Rect::covering([left, top], [right, bottom], size)),
        call: DrawCall::Indexed(graph.stage(&mesh.indices)?),
    })
}
