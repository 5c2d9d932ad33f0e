//! A damaged body as a standard glTF file.

mod coats;
mod film;

use crumple_content::rig::{GlassKind, Role};
use crumple_content::{BakedNode, Material, MeshData, Piece, write_glb};
use crumple_sim::{Body, Placement};
use nalgebra::{Matrix3, Matrix4, Point3, Vector3};

use self::coats::Coat;
pub use self::film::DirtColors;
use self::film::Film;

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
            let (mesh, films) = baker.mesh(piece);
            let coats = coats::split(&mesh, &films, &materials[material], &rig.model.images);
            coats.into_iter().zip(material * Coat::COUNT..)
        };
        let name = match group.role {
            Role::Shell => "body".to_owned(),
            Role::Part(part) => rig.parts[part].name.clone(),
            Role::Wheel(wheel) => format!("wheel_{}", wheel + 1),
            Role::Hub(wheel) => format!("hub_{}", wheel + 1),
        };
        BakedNode { name, primitives: pieces.flat_map(bake).collect() }
    });
    let coats = materials.iter().flat_map(|it| Coat::all().map(|coat| coat.over(it)));
    let materials: Vec<Material> = coats.collect();
    write_glb(&nodes.collect::<Vec<_>>(), &materials, &rig.model.images)
}

/// Does to one group's vertices what the shaders do.
struct Baker<'a> {
    body: &'a Body,
    placement: Placement<'a>,
    role: Role,
    colors: &'a DirtColors,
}

impl Baker<'_> {
    /// Also gives the dirt on each vertex.
    fn mesh(&self, piece: &Piece) -> (MeshData, Vec<Film>) {
        let Placement { world_from_local, bends, damage, .. } = self.placement;
        let posed_from_local = self.body.world_from_body().inv_mul(&world_from_local);
        let turn = posed_from_local.rotation.to_rotation_matrix().into_inner();
        let local_from_geometry: &Matrix4<f32> = &piece.assembly_from_geometry;
        let basis = local_from_geometry.fixed_view::<3, 3>(0, 0).into_owned();
        let handedness = basis.determinant().signum();

        let mut mesh =
            self.body.design().rig().model.geometries[piece.primitive.geometry].to_mesh_data();
        let mut films = Vec::new();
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
            films.push(self.film(rest, normal.y));
        }
        if handedness < 0.0 {
            mesh.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        (mesh, films)
    }

    /// The dirt at a point of the undamaged group. `up` is the Y of its normal.
    fn film(&self, rest: Point3<f32>, up: f32) -> Film {
        let dirt = self.body.dirt();
        let cover = match self.role {
            Role::Wheel(wheel) | Role::Hub(wheel) => {
                dirt.wheels().nth(wheel).unwrap_or_default().cover
            }
            Role::Shell | Role::Part(_) => dirt.cover_at(rest),
        };
        let bounds = self.body.damage().grid().bounds;
        let height = ((self.placement.body_from_local * rest).y - bounds.min.y) / bounds.size().y;
        Film::new(cover, height, up, self.colors)
    }
}

/// Turns normals as `basis` turns surfaces, up to a factor of its determinant.
fn cofactor(basis: &Matrix3<f32>) -> Matrix3<f32> {
    let [x, y, z] = [0, 1, 2].map(|column| basis.column(column).into_owned());
    Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)])
}
