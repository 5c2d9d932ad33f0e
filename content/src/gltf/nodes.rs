//! Flattens the scene's node tree, with its cameras and lights.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use nalgebra::Matrix4;

use super::accessor::check_numbers;
use super::buffers::Source;
use super::meshes::{MeshUse, Meshes};
use super::schema::{self, Attributes, Document};
use super::{Context, Result, Warnings, item};
use crate::animation::rotation_from;
use crate::transform::Transform;
use crate::{Lamp, Node, Piece, Projection};

/// Exposure is fixed, so a sun in true lux would show as plain white.
const BRIGHTEST_SUN: f32 = 10.0;
const DIRECTIONAL: &str = "directional";

/// The nodes of the scene that the file shows, parents first.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// For each of the file's nodes, its place in `nodes`.
    places: Vec<Option<usize>>,
    /// By the file's index of each node that clips can deform: where it is drawn, and with what.
    pub(super) live: BTreeMap<usize, (usize, MeshUse)>,
    pub(super) lamps: Vec<(usize, Lamp)>,
    /// What every light is multiplied by.
    dimming: f32,
}

impl Tree {
    pub(super) fn new(
        source: &Source,
        meshes: &mut Meshes,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let document = source.document;
        let count = document.nodes.len();
        let mut tree = Self {
            nodes: Vec::with_capacity(count),
            places: vec![None; count],
            live: BTreeMap::new(),
            lamps: Vec::new(),
            dimming: dimming(document, warnings),
        };
        let mut pending: Vec<_> = roots(document)?.into_iter().rev().map(|it| (it, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let node = item(&document.nodes, index, "node")?;
            let place = tree.nodes.len();
            if tree.places[index].replace(place).is_some() {
                return Err(format!("node {index} is its own ancestor, or has two parents"));
            }
            tree.add(source, index, parent, meshes, warnings).within("node", index)?;
            pending.extend(node.children.iter().rev().map(|&child| (child, Some(place))));
        }
        Ok(tree)
    }

    /// Where one of the file's nodes is in `nodes`, if the scene shows it.
    pub(super) fn place_of(&self, index: usize) -> Option<usize> {
        *self.places.get(index)?
    }

    fn add(
        &mut self,
        source: &Source,
        index: usize,
        parent: Option<usize>,
        meshes: &mut Meshes,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let (node, place) = (&source.document.nodes[index], self.nodes.len());
        let extensions = node.extensions.as_deref();
        let mut converted = Node::new(&node.name, parent, Vec::new()).placed(transform(node)?);
        if let Some(index) = node.camera {
            converted.camera =
                projection(item(&source.document.cameras, index as usize, "camera")?);
        }
        if let Some(reference) = extensions.and_then(|it| it.light.as_ref()) {
            let lights = &source.document.extensions.lighting.lights;
            let light = item(lights, reference.light, "light")?;
            let intensity = intensity(light, self.dimming)?;
            match light.r#type.as_str() {
                DIRECTIONAL => converted.sun = Some(intensity),
                _ => self.lamps.push((place, lamp(light, intensity))),
            }
        }
        self.nodes.push(converted);

        let Some(mesh) = node.mesh else { return Ok(()) };
        let instancing = extensions.and_then(|it| it.instancing.as_ref());
        let (mesh, skin) = (mesh as usize, node.skin.map(|skin| skin as usize));
        let has_targets = item(&source.document.meshes, mesh, "mesh")?
            .primitives
            .iter()
            .any(|it| !it.targets.is_empty());
        let can_move = instancing.is_none() && !source.document.animations.is_empty();
        let owner = MeshUse {
            mesh,
            skin,
            weighted_by: (!node.weights.is_empty()).then_some(index),
            is_live: can_move && (skin.is_some() || has_targets),
        };
        if owner.is_live {
            self.live.insert(index, (place + usize::from(skin.is_some()), owner));
        }
        let primitives = meshes.primitives(owner, warnings)?;
        let bytes_each = size_of::<Node>() + primitives.len() * size_of::<Piece>();
        source.budget.spend(1, bytes_each)?;
        let drawn = |parent| Node::new(&node.name, parent, primitives.to_vec());
        if let Some(instancing) = instancing {
            let copies = instances(source, &instancing.attributes, bytes_each)?;
            self.nodes.extend(copies.into_iter().map(|copy| drawn(Some(place)).placed(copy)));
        } else if skin.is_some() {
            // Joints alone place a skinned mesh.
            self.nodes.push(drawn(None));
        } else {
            self.nodes[place].primitives = primitives.to_vec();
        }
        Ok(())
    }
}

/// The default scene's top nodes. A file with no scenes shows every node that has no parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let children: std::collections::HashSet<_> =
        document.nodes.iter().flat_map(|node| &node.children).collect();
    Ok((0..document.nodes.len()).filter(|index| !children.contains(index)).collect())
}

fn transform(node: &schema::Node) -> Result<Transform> {
    if let Some(matrix) = node.matrix.as_deref() {
        check_numbers(matrix)?;
        return Ok(Transform::from_matrix(&Matrix4::from_column_slice(matrix)));
    }
    transform_from(node.translation, node.rotation, node.scale.unwrap_or([1.0; 3]))
}

fn transform_from(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Result<Transform> {
    [&translation[..], &rotation, &scale].into_iter().try_for_each(check_numbers)?;
    let rotation = rotation_from(rotation.into());
    Ok(Transform { translation: translation.into(), rotation, scale: scale.into() })
}

fn instances(
    source: &Source,
    attributes: &Attributes,
    bytes_each: usize,
) -> Result<Vec<Transform>> {
    fn read<const N: usize>(source: &Source, accessor: Option<&usize>) -> Result<Vec<[f32; N]>> {
        accessor.map_or(Ok(Vec::new()), |&accessor| source.floats(accessor))
    }
    let translations = read(source, attributes.get("TRANSLATION"))?;
    let rotations = read(source, attributes.get("ROTATION"))?;
    let scales = read(source, attributes.get("SCALE"))?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    source.budget.spend(count, bytes_each)?;
    let instance = |index: usize| {
        transform_from(
            translations.get(index).copied().unwrap_or_default(),
            rotations.get(index).copied().unwrap_or_default(),
            scales.get(index).copied().unwrap_or([1.0; 3]),
        )
    };
    (0..count).map(instance).collect()
}

/// A lens that could see nothing is left out, so that the model is framed instead.
fn projection(camera: &schema::Camera) -> Option<Projection> {
    let is_length = |value: f32| value > 0.0 && value.is_finite();
    if let Some(lens) = &camera.perspective {
        let is_usable =
            lens.yfov > 0.0 && lens.yfov < std::f32::consts::PI && is_length(lens.znear);
        return is_usable.then_some(Projection::Perspective { y_fov: lens.yfov, near: lens.znear });
    }
    let lens = camera.orthographic.as_ref()?;
    let (half_height, near, far) = (lens.ymag.abs(), lens.znear, lens.zfar);
    let is_usable = is_length(half_height) && is_length(far - near);
    is_usable.then_some(Projection::Orthographic { half_height, near, far })
}

/// Lamps are dimmed with the sun, which keeps the balance between them.
fn dimming(document: &Document, warnings: &mut Warnings) -> f32 {
    let suns = document.extensions.lighting.lights.iter().filter(|it| it.r#type == DIRECTIONAL);
    let brightest = suns.filter_map(|sun| sun.intensity).fold(BRIGHTEST_SUN, f32::max);
    if brightest > BRIGHTEST_SUN {
        warnings.add(&format!(
            "the lights are dimmed to a sun of {BRIGHTEST_SUN} lux, to fit the exposure"
        ));
    }
    BRIGHTEST_SUN / brightest
}

fn intensity(light: &schema::Light, dimming: f32) -> Result<[f32; 3]> {
    let scale = light.intensity.unwrap_or(1.0).max(0.0) * dimming;
    let intensity = light.color.unwrap_or([1.0; 3]).map(|value| value.max(0.0) * scale);
    check_numbers(&intensity)?;
    Ok(intensity)
}

fn lamp(light: &schema::Light, intensity: [f32; 3]) -> Lamp {
    let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let cone =
        (light.r#type == "spot").then_some([light.spot.inner_cone_angle.clamp(0.0, outer), outer]);
    Lamp { cone, ..Lamp::new(intensity, light.range.filter(|range| (1e-6..1e6).contains(range))) }
}
