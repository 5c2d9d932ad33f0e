//! Imports glTF 2.0. Every index and number is checked here, because the GPU trusts them.

mod accessor;
mod budget;
mod buffers;
mod container;
mod images;
mod materials;
mod meshes;
mod meshopt_codec;
mod nodes;
mod schema;
mod skins;
mod tracks;
mod uri;
mod vertices;
mod write;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::Matrix4;

pub use self::write::{BakedNode, write_glb};
use crate::files::{folder_of, read_bytes};
use crate::geometry::GeometryCache;
use crate::{Bone, Deformer, Error, Model};
use buffers::Source;
use meshes::Meshes;
use nodes::Tree;
use schema::Document;

const EXTENSIONS: [&str; 18] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// The message leaves out the model's path, which [`load_model`] adds.
type Result<T> = std::result::Result<T, String>;

/// Loads the default scene of a `.gltf` or `.glb` file, and logs its warnings.
///
/// Built geometry is kept under `cache_folder`, which makes the next load much quicker.
pub fn load_model(path: &Path, cache_folder: Option<&Path>) -> std::result::Result<Model, Error> {
    load(path, cache_folder, false)
}

/// With `keeps_uvs`, every mesh is made ready for textures that its own material lacks.
pub(crate) fn load(
    path: &Path,
    cache_folder: Option<&Path>,
    keeps_uvs: bool,
) -> std::result::Result<Model, Error> {
    let file = read_bytes(path)?;
    let (document, binary_chunk) = container::parse(&file).map_err(|why| Error::new(path, why))?;
    let related = files_named(path, &document);
    let mut model =
        import(path, &document, binary_chunk, &GeometryCache::new(cache_folder), keeps_uvs)
            .map_err(|why| Error { related: related.clone(), ..Error::new(path, why) })?;
    model.files = [vec![path.to_owned()], related].concat();
    for warning in &model.warnings {
        log::warn!("{}: {warning}", path.display());
    }
    Ok(model)
}

fn import(
    path: &Path,
    document: &Document,
    binary_chunk: Option<&[u8]>,
    cache: &GeometryCache,
    keeps_uvs: bool,
) -> Result<Model> {
    let mut warnings = check_extensions(document)?;
    let source = Source::new(document, binary_chunk, folder_of(path))?;
    let mut meshes = Meshes::new(&source, keeps_uvs);
    let mut tree = Tree::new(&source, &mut meshes, &mut warnings)?;
    let model = Model {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        nodes: std::mem::take(&mut tree.nodes),
        lamps: std::mem::take(&mut tree.lamps),
        ..Model::default()
    };
    let clip =
        |number| tracks::read(&source, number, &tree).within("animation", number).map(Arc::new);
    let animations = (0..document.animations.len()).map(clip).collect::<Result<_>>()?;
    let skin = |(index, skin)| skins::bones(&source, skin, &tree).within("skin", index);
    let skins = document.skins.iter().enumerate().map(skin).collect::<Result<Vec<_>>>()?;
    let rest_joints = pose_skins(&skins, &model)?;
    let image_indices = &meshes.materials.images;
    let (geometries, images) = rayon::join(
        || meshes.build(&rest_joints, cache),
        || images::decode(&source, image_indices),
    );
    Ok(Model {
        geometries: geometries?,
        images: images?,
        image_names: image_indices.iter().map(|&it| images::name(&source, it)).collect(),

        materials: meshes.materials.converted,
        variants: meshes.materials.variants,
        animations,
        deformers: deformers(document, &tree, &skins)?,
        warnings: warnings.0.into_iter().collect(),
        ..model
    })
}

fn check_extensions(document: &Document) -> Result<Warnings> {
    let is_unknown = |name: &&str| !EXTENSIONS.contains(name);
    let required = document.extensions_required.iter().map(String::as_str);
    let missing: Vec<_> = required.filter(is_unknown).collect();
    if !missing.is_empty() {
        return Err(format!("requires {}, which Crumple cannot read", missing.join(" and ")));
    }
    let mut warnings = Warnings::default();
    for name in document.extensions_used.iter().map(String::as_str).filter(is_unknown) {
        warnings.add(&format!("the extension {name} is ignored"));
    }
    Ok(warnings)
}

/// The joint matrices of every skin. Also refuses transforms that overflow down the tree.
fn pose_skins(skins: &[Arc<[Bone]>], model: &Model) -> Result<Vec<Vec<Matrix4<f32>>>> {
    let model_from_nodes = model.model_from_nodes();
    for (node, matrix) in model.nodes.iter().zip(&model_from_nodes) {
        accessor::check_numbers(matrix.as_slice())
            .map_err(|why| format!("the transform of node {:?}: {why}", node.name))?;
    }
    let pose = |bones: &Arc<[Bone]>| {
        bones.iter().map(|it| it.posed(|node| model_from_nodes[node])).collect()
    };
    Ok(skins.iter().map(pose).collect())
}

fn deformers(document: &Document, tree: &Tree, skins: &[Arc<[Bone]>]) -> Result<Vec<Deformer>> {
    let deformer = |&(node, owner): &(usize, meshes::MeshUse)| {
        let bones = match owner.skin {
            Some(skin) => item(skins, skin, "skin")?.clone(),
            None => Arc::new([Bone::fixed()]),
        };
        Ok(Deformer { node, bones, weights: owner.weights(document)? })
    };
    tree.live.values().map(deformer).collect()
}

fn files_named(path: &Path, document: &Document) -> Vec<PathBuf> {
    let buffers = document.buffers.iter().map(|buffer| &buffer.uri);
    let uris = buffers.chain(document.images.iter().map(|image| &image.uri)).flatten();
    uris.filter_map(|uri| uri::file_path(folder_of(path), uri).ok().flatten()).collect()
}

/// What the import left out or changed, each said once.
#[derive(Default)]
struct Warnings(BTreeSet<String>);

impl Warnings {
    fn add(&mut self, warning: &str) {
        self.0.insert(warning.to_owned());
    }
}

/// Follows an index that the file gave.
fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| format!("there is no {kind} {index}, only {}", list.len()))
}

trait Context {
    /// Says which of the file's objects an error is about.
    fn within(self, kind: &str, index: usize) -> Self;
}

impl<T> Context for Result<T> {
    fn within(self, kind: &str, index: usize) -> Self {
        self.map_err(|message| format!("{kind} {index}: {message}"))
    }
}
