//! Writes meshes and materials as a binary glTF file.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use nalgebra::Point3;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{Aabb, AlphaMode, Filter, Image, Material, MeshData, TextureRef, TextureSlot, Wrap};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const CLEARCOAT: &str = "KHR_materials_clearcoat";
const TRANSMISSION: &str = "KHR_materials_transmission";
const TRANSFORM: &str = "KHR_texture_transform";

/// A node at the origin, whose meshes are already in their places.
pub struct BakedNode {
    /// What it is called.
    pub name: String,
    /// Each has every stream, and the index of its material.
    pub primitives: Vec<(MeshData, usize)>,
}

/// The bytes of a `.glb`, with only those of the materials and images that the nodes use.
pub fn write_glb(
    nodes: &[BakedNode],
    materials: &[Material],
    images: &[Arc<Image>],
) -> io::Result<Vec<u8>> {
    let mut writer = Writer::default();
    for node in nodes {
        let drawn = node.primitives.iter().filter(|(mesh, _)| !mesh.indices.is_empty());
        let primitives: Vec<_> =
            drawn.map(|(mesh, index)| writer.primitive(mesh, *index, &materials[*index])).collect();
        if !primitives.is_empty() {
            let mesh = writer.push("meshes", json!({"name": node.name, "primitives": primitives}));
            writer.push("nodes", json!({"name": node.name, "mesh": mesh}));
        }
    }
    let pngs: io::Result<Vec<_>> =
        writer.images.par_iter().map(|&index| png(&images[index])).collect();
    for png in pngs? {
        let view = writer.view(&png, None);
        writer.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    }
    writer.finish()
}

fn png(image: &Image) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = PngEncoder::new(&mut file);
    let written =
        encoder.write_image(&image.pixels, image.width, image.height, ExtendedColorType::Rgba8);
    written.map(|()| file).map_err(io::Error::other)
}

#[derive(Default)]
struct Writer {
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    extensions: BTreeSet<&'static str>,
    /// The file's index for each of the caller's materials, and the caller's for each of its images.
    materials: BTreeMap<usize, usize>,
    images: Vec<usize>,
}

impl Writer {
    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn stream<const N: usize>(&mut self, values: &[[f32; N]]) -> Value {
        let view = self.view(bytemuck::cast_slice(values.as_flattened()), Some(VERTEX_BUFFER));
        json!({"bufferView": view, "componentType": FLOAT, "count": values.len(), "type": format!("VEC{N}")})
    }

    fn primitive(&mut self, mesh: &MeshData, index: usize, material: &Material) -> Value {
        let bounds = Aabb::from_points(mesh.positions.iter().map(|&it| Point3::from(it)));
        let mut positions = self.stream(&mesh.positions);
        (positions["min"], positions["max"]) =
            (json!(bounds.min.coords.as_slice()), json!(bounds.max.coords.as_slice()));
        let mut streams = vec![("POSITION", positions), ("NORMAL", self.stream(&mesh.normals))];
        streams.push(("COLOR_0", self.stream(&mesh.colors)));
        if [TextureSlot::Normal, TextureSlot::ClearcoatNormal]
            .iter()
            .any(|&it| material.texture(it).is_some())
        {
            streams.push(("TANGENT", self.stream(&mesh.tangents)));
        }
        let sets = material.textures.iter().flatten().map(|it| it.uv_set as usize + 1).max();
        for (name, uvs) in [("TEXCOORD_0", &mesh.uv0), ("TEXCOORD_1", &mesh.uv1)]
            .into_iter()
            .take(sets.unwrap_or(0))
        {
            streams.push((name, self.stream(uvs)));
        }
        let attributes: BTreeMap<_, _> = streams
            .into_iter()
            .map(|(name, accessor)| (name, self.push("accessors", accessor)))
            .collect();

        let view = self.view(bytemuck::cast_slice(&mesh.indices), Some(INDEX_BUFFER));
        let count = mesh.indices.len();
        let indices = json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR"});
        if !self.materials.contains_key(&index) {
            let material = self.material(material);
            let written = self.push("materials", material);
            self.materials.insert(index, written);
        }
        let indices = self.push("accessors", indices);
        json!({"attributes": attributes, "indices": indices, "material": self.materials[&index]})
    }

    fn material(&mut self, material: &Material) -> Value {
        let glow = material.emissive.into_iter().fold(1.0, f32::max);
        let mut out = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_color,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
            "emissiveFactor": material.emissive.map(|channel| channel / glow),
            "doubleSided": material.double_sided,
        });
        match material.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Mask(cutoff) => {
                (out["alphaMode"], out["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            AlphaMode::Blend => out["alphaMode"] = "BLEND".into(),
        }
        let Material { clearcoat, clearcoat_roughness, transmission, thickness, ior, .. } =
            *material;
        let coat =
            json!({"clearcoatFactor": clearcoat, "clearcoatRoughnessFactor": clearcoat_roughness});
        let extensions = [
            (glow > 1.0, "KHR_materials_emissive_strength", json!({"emissiveStrength": glow})),
            (clearcoat > 0.0, CLEARCOAT, coat),
            (transmission > 0.0, TRANSMISSION, json!({"transmissionFactor": transmission})),
            (
                transmission > 0.0 && thickness > 0.0,
                "KHR_materials_volume",
                json!({"thicknessFactor": thickness}),
            ),
            (ior != Material::default().ior, "KHR_materials_ior", json!({"ior": ior})),
        ];
        let lit = extensions.into_iter().filter(|(applies, ..)| *applies && !material.unlit);
        let unlit = material.unlit.then(|| (true, "KHR_materials_unlit", json!({})));
        for (_, name, values) in lit.chain(unlit) {
            self.extensions.insert(name);
            out["extensions"][name] = values;
        }
        self.add_textures(material, &mut out);
        out
    }

    fn add_textures(&mut self, material: &Material, out: &mut Value) {
        let pbr = "/pbrMetallicRoughness";
        let [coat, glass] = [CLEARCOAT, TRANSMISSION].map(|name| format!("/extensions/{name}"));
        let slots = [
            (TextureSlot::BaseColor, pbr, "baseColorTexture", None),
            (TextureSlot::MetallicRoughness, pbr, "metallicRoughnessTexture", None),
            (TextureSlot::Normal, "", "normalTexture", Some(("scale", material.normal_scale))),
            (
                TextureSlot::Occlusion,
                "",
                "occlusionTexture",
                Some(("strength", material.occlusion_strength)),
            ),
            (TextureSlot::Emissive, "", "emissiveTexture", None),
            (TextureSlot::Clearcoat, &coat, "clearcoatTexture", None),
            (TextureSlot::ClearcoatRoughness, &coat, "clearcoatRoughnessTexture", None),
            (
                TextureSlot::ClearcoatNormal,
                &coat,
                "clearcoatNormalTexture",
                Some(("scale", material.clearcoat_normal_scale)),
            ),
            (TextureSlot::Transmission, &glass, "transmissionTexture", None),
        ];
        for (slot, parent, key, factor) in slots {
            if let Some((texture, parent)) = material.texture(slot).zip(out.pointer_mut(parent)) {
                parent[key] = self.texture(texture);
                factor.into_iter().for_each(|(name, value)| parent[key][name] = value.into());
            }
        }
    }

    fn texture(&mut self, texture: &TextureRef) -> Value {
        let source = self.images.iter().position(|&it| it == texture.image).unwrap_or_else(|| {
            self.images.push(texture.image);
            self.images.len() - 1
        });
        let [wrap_s, wrap_t] = texture.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let filter = if texture.sampler.filter == Filter::Nearest { 9728 } else { 9729 };
        let sampler =
            self.push("samplers", json!({"magFilter": filter, "wrapS": wrap_s, "wrapT": wrap_t}));
        let index = self.push("textures", json!({"source": source, "sampler": sampler}));
        let mut info = json!({"index": index, "texCoord": texture.uv_set});
        if texture.transform != TextureRef::new(0).transform {
            // Its columns are the scaled axes, turned anticlockwise with V pointing down.
            let [[a, b, u], [c, d, v]] = texture.transform;
            let rotation = (-c).atan2(a);
            let scale = [a.hypot(c), b * rotation.sin() + d * rotation.cos()];
            info["extensions"][TRANSFORM] =
                json!({"offset": [u, v], "rotation": rotation, "scale": scale});
            self.extensions.insert(TRANSFORM);
        }
        info
    }

    fn finish(mut self) -> io::Result<Vec<u8>> {
        let nodes: Vec<usize> = (0..self.lists.get("nodes").map_or(0, Vec::len)).collect();
        self.push("scenes", json!({"nodes": nodes}));
        self.push("buffers", json!({"byteLength": self.binary.len()}));
        let mut document = json!(self.lists);
        (document["asset"], document["scene"]) =
            (json!({"version": "2.0", "generator": "Crumple"}), 0.into());
        if !self.extensions.is_empty() {
            document["extensionsUsed"] = json!(self.extensions);
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let length =
            |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).map_err(io::Error::other);
        let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + self.binary.len())?];
        let [json, binary] =
            [[length(text.len())?, *b"JSON"], [length(self.binary.len())?, *b"BIN\0"]];
        Ok([header.as_flattened(), json.as_flattened(), &text, binary.as_flattened(), &self.binary]
            .concat())
    }
}
