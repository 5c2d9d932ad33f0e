//! A damaged body as a standard glTF file.

use crumple_content::rig::{GlassKind, Role};
use crumple_content::{AlphaMode, BakedNode, Material, MeshData, Piece, TextureSlot, write_glb};
use crumple_sim::{Body, Placement};
use nalgebra::{Matrix3, Matrix4, Point3, Vector3};

/// Each material is written in this many coats, from clean to caked, so that dirt can be matt.
const COATS: usize = 5;
const DIRT_ROUGHNESS: f32 = 0.85;

/// The linear colour of each kind of dirt at full cover.
#[derive(Clone, Copy, Debug)]
pub struct DirtColors {
    /// Of dust.
    pub dust: [f32; 3],
    /// Of mud.
    pub mud: [f32; 3],
    /// Of snow.
    pub snow: [f32; 3],
}

impl Default for DirtColors {
    fn default() -> Self {
        Self { dust: [0.4, 0.33, 0.24], mud: [0.07, 0.048, 0.03], snow: [0.74, 0.76, 0.79] }
    }
}

/// A `.glb` of a body in its own space: bent as it is drawn, with its parts as they hang, and
/// without those that came off or the panes that burst. `materials` stand for those of its rig.
///
/// Vertex colour can only darken, so each material's colour moves into it, and dirt is mixed in there.
pub fn export_glb(
    body: &Body,
    materials: &[Material],
    colors: &DirtColors,
) -> std::io::Result<Vec<u8>> {
    let rig = body.design().rig();
    let has_burst = |pane: usize| {
        body.glass().0[pane].has_failed && rig.panes[pane].kind == GlassKind::Tempered
    };
    let on_body = body.placements().filter(|it| it.damage_id == u64::from(body.id().0));
    let nodes = on_body.map(|placement| {
        let group = &rig.groups[placement.group];
        let is_gone =
            |piece: &Piece| rig.sheets.iter().any(|it| it.piece == *piece && has_burst(it.pane));
        let pieces = group.assembly.pieces.iter().filter(|piece| !is_gone(piece));
        let baker = Baker { body, placement, role: group.role, colors };
        let bake = |piece: &Piece| {
            let material = piece.primitive.material;
            let (mesh, covers) = baker.mesh(piece, &materials[material]);
            (0..COATS).map(move |coat| (with_coat(&mesh, &covers, coat), material * COATS + coat))
        };
        let name = match group.role {
            Role::Shell => "body".to_owned(),
            Role::Part(part) => rig.parts[part].name.clone(),
            Role::Wheel(wheel) => format!("wheel_{}", wheel + 1),
            Role::Hub(wheel) => format!("hub_{}", wheel + 1),
        };
        BakedNode { name, primitives: pieces.flat_map(bake).collect() }
    });
    let coats = materials.iter().flat_map(|it| (0..COATS).map(|coat| coated(it, coat)));
    let materials: Vec<Material> = coats.collect();
    write_glb(&nodes.collect::<Vec<_>>(), &materials, &rig.model.images)
}

/// A material under the dirt of one of the coats.
fn coated(material: &Material, coat: usize) -> Material {
    let bare = 1.0 - coat as f32 / (COATS - 1) as f32;
    let mut coated = Material {
        base_color: [1.0, 1.0, 1.0, material.base_color[3]],
        metallic: material.metallic * bare,
        roughness: material.roughness * bare + DIRT_ROUGHNESS * (1.0 - bare),
        clearcoat: material.clearcoat * bare * bare,
        transmission: material.transmission * bare,
        ..material.clone()
    };
    if coat > 0 {
        coated.name = format!("{} dirt {coat}", material.name);
    }
    if coat == COATS - 1 && material.alpha_mode == AlphaMode::Opaque {
        // A dark texture would show through, since vertex colour only multiplies it.
        coated.textures[TextureSlot::BaseColor as usize] = None;
        coated.textures[TextureSlot::MetallicRoughness as usize] = None;
    }
    coated
}

/// The triangles whose vertices' `covers` come nearest to one of the coats.
fn with_coat(mesh: &MeshData, covers: &[f32], coat: usize) -> MeshData {
    let has_it = |triangle: &&[u32; 3]| {
        let cover = triangle.iter().map(|&vertex| covers[vertex as usize]).sum::<f32>() / 3.0;
        (cover * (COATS - 1) as f32).round() as usize == coat
    };
    mesh.with_only(mesh.indices.as_chunks().0.iter().filter(has_it).flatten().copied())
}

/// Does to one group's vertices what the shaders do.
struct Baker<'a> {
    body: &'a Body,
    placement: Placement<'a>,
    role: Role,
    colors: &'a DirtColors,
}

impl Baker<'_> {
    /// Also gives how much of each vertex dirt covers.
    fn mesh(&self, piece: &Piece, material: &Material) -> (MeshData, Vec<f32>) {
        let Placement { world_from_local, bends, damage, .. } = self.placement;
        let posed_from_local = self.body.world_from_body().inv_mul(&world_from_local);
        let turn = posed_from_local.rotation.to_rotation_matrix().into_inner();
        let local_from_geometry: &Matrix4<f32> = &piece.assembly_from_geometry;
        let basis = local_from_geometry.fixed_view::<3, 3>(0, 0).into_owned();
        let handedness = basis.determinant().signum();

        let mut mesh =
            self.body.design().rig().model.geometries[piece.primitive.geometry].to_mesh_data();
        let mut covers = Vec::new();
        for vertex in 0..mesh.positions.len() {
            let rest = local_from_geometry.transform_point(&mesh.positions[vertex].into());
            let (place, bend) = match bends {
                true => (damage.deform(rest), damage.bend(rest)),
                false => (rest, Matrix3::identity()),
            };
            let basis = turn * bend * basis;
            let normal = cofactor(&basis) * Vector3::from(mesh.normals[vertex]) * handedness;
            let normal = normal.try_normalize(0.0).unwrap_or(Vector3::y());
            let [x, y, z, sign] = mesh.tangents[vertex];
            let tangent =
                (basis * Vector3::new(x, y, z)).try_normalize(0.0).unwrap_or(Vector3::x());
            mesh.positions[vertex] = (posed_from_local * place).into();
            mesh.normals[vertex] = normal.into();
            mesh.tangents[vertex] = tangent.push(sign * handedness).into();
            let color = &mut mesh.colors[vertex];
            let paint =
                Vector3::from_fn(|channel, _| color[channel] * material.base_color[channel]);
            let (soiled, cover) = self.soiled(paint, rest, normal.y);
            color[..3].copy_from_slice(soiled.as_slice());
            covers.push(cover);
        }
        if handedness < 0.0 {
            mesh.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        (mesh, covers)
    }

    /// The mean of what the dirt shader would paint round a point, and its cover. `up` is the
    /// normal's Y.
    fn soiled(&self, paint: Vector3<f32>, rest: Point3<f32>, up: f32) -> (Vector3<f32>, f32) {
        let dirt = self.body.dirt();
        let [dust, mud, snow, wet] = match self.role {
            Role::Wheel(wheel) | Role::Hub(wheel) => {
                dirt.wheels().nth(wheel).unwrap_or_default().cover
            }
            Role::Shell | Role::Part(_) => dirt.cover_at(rest),
        };
        let DirtColors { dust: dust_color, mud: mud_color, snow: snow_color } = *self.colors;
        let bounds = self.body.damage().grid().bounds;
        let height = ((self.placement.body_from_local * rest).y - bounds.min.y) / bounds.size().y;
        // The shader breaks each layer's edge up with noise, which averages out to a ramp.
        let share =
            |amount: f32, depth: f32| (0.5 + 1.6 * depth).clamp(0.0, 1.0) * (8.0 * amount).min(1.0);
        let caked = 1.55 * mud - 0.42 - 1.2 * height - 0.15 * up.max(0.0);
        let layers = [
            (dust_color, 0.6 * dust.powf(1.6)),
            (mud_color.map(|fresh| 2.6 * fresh), 0.5 * share(mud, caked + 0.3)),
            (mud_color.map(|fresh| 1.5 * fresh), share(mud, caked)),
            (snow_color, share(snow, 1.5 * snow - 1.55 + 1.05 * up)),
        ];
        let coated =
            layers.iter().fold(paint, |below, (color, cover)| below.lerp(&(*color).into(), *cover));
        let bare: f32 = layers.iter().map(|(_, cover)| 1.0 - cover).product();
        (
            (coated * (1.0 - 0.2 * wet)).map(|channel| channel.clamp(0.0, 1.0)),
            (1.0 - bare).clamp(0.0, 1.0),
        )
    }
}

/// Turns normals as `basis` turns surfaces, up to a factor of its determinant.
fn cofactor(basis: &Matrix3<f32>) -> Matrix3<f32> {
    let [x, y, z] = [0, 1, 2].map(|column| basis.column(column).into_owned());
    Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)])
}
