//! Hands egui's triangles and textures to the renderer.

use crumple_content::Image;
use crumple_renderer::{Overlay, OverlayMesh, OverlayVertex, Renderer};
use egui::epaint::{ClippedPrimitive, ImageData, Primitive};
use egui::{TextureId, TexturesDelta};

/// Keeps the renderer's overlay textures equal to egui's.
#[derive(Default)]
pub struct Painter {
    /// Freed by the last frame, which still drew with them.
    retired: Vec<TextureId>,
}

impl Painter {
    pub fn update_textures(
        &mut self,
        renderer: &mut Renderer,
        mut delta: TexturesDelta,
    ) -> Result<(), crumple_renderer::Error> {
        for id in std::mem::replace(&mut self.retired, delta.free.drain().collect()) {
            renderer.remove_overlay_texture(key(id));
        }
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(source) = &change.image;
                let [width, height] = source.resolution().map(|side| side as u32);
                let image = Image { width, height, pixels: source.as_raw().to_vec() };
                let origin = change.pos.map(|origin| origin.map(|at| at as u32));
                renderer.set_overlay_texture(key(id), origin, &image)?;
            }
        }
        Ok(())
    }
}

/// Converts tessellated shapes from points to pixels.
pub fn overlay(primitives: Vec<ClippedPrimitive>, pixels_per_point: f32) -> Overlay {
    let meshes = primitives.into_iter().filter_map(|ClippedPrimitive { clip_rect, primitive }| {
        let Primitive::Mesh(mesh) = primitive else { return None };
        let clip = clip_rect * pixels_per_point;
        let vertices = mesh.vertices.iter().map(|vertex| OverlayVertex {
            position: (vertex.pos * pixels_per_point).into(),
            uv: vertex.uv.into(),
            color: vertex.color.to_array(),
        });
        Some(OverlayMesh {
            texture: key(mesh.texture_id),
            clip: [clip.left(), clip.top(), clip.right(), clip.bottom()],
            vertices: vertices.collect(),
            indices: mesh.indices,
        })
    });
    Overlay { meshes: meshes.collect() }
}

fn key(id: TextureId) -> u64 {
    match id {
        TextureId::Managed(index) => 2 * index,
        TextureId::User(index) => 2 * index + 1,
    }
}
