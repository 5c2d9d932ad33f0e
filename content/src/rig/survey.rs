//! Breaks a model into connected meshes, because exporters merge and split nodes at will.

use nalgebra::{Matrix4, Point3, Vector3};
use rayon::prelude::*;

use crate::{Aabb, Model, Piece};

pub type Triangle = [Point3<f32>; 3];

/// A primitive as one node draws it.
pub struct Source {
    pub piece: Piece,
    /// That node, then its ancestors.
    pub lineage: Vec<usize>,
}

/// Triangles of one source that hang together.
pub struct Island {
    pub source: usize,
    /// Which triangles of the source's full mesh these are.
    pub indices: Vec<u32>,
    pub triangles: Vec<Triangle>,
    pub bounds: Aabb,
}

impl Island {
    pub fn points(&self) -> impl Iterator<Item = Point3<f32>> + Clone + '_ {
        self.triangles.as_flattened().iter().copied()
    }

    pub fn area(&self) -> f32 {
        self.triangles.iter().map(area).sum()
    }
}

/// A model as islands, all in one space.
pub struct Survey<'a> {
    pub model: &'a Model,
    pub sources: Vec<Source>,
    pub islands: Vec<Island>,
    pub lamps: Vec<crate::Lamp>,
}

impl<'a> Survey<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut sources = Vec::new();
        for (node, assembly_from_geometry) in model.model_from_nodes().into_iter().enumerate() {
            let lineage = std::iter::successors(Some(node), |&node| model.nodes[node].parent);
            sources.extend(model.nodes[node].primitives.iter().map(|&primitive| Source {
                piece: Piece { primitive, assembly_from_geometry },
                lineage: lineage.clone().collect(),
            }));
        }
        let split = |(index, source): (usize, &Source)| islands(model, index, &source.piece);
        let islands = sources.par_iter().enumerate().flat_map_iter(split).collect();
        Self { model, sources, islands, lamps: model.lamps_at_rest() }
    }

    pub fn bounds(&self) -> Aabb {
        bounds_of(&self.islands)
    }

    pub fn transform(&mut self, transform: &Matrix4<f32>) {
        self.lamps.iter_mut().for_each(|lamp| *lamp = lamp.transformed(transform));
        for Source { piece, .. } in &mut self.sources {
            piece.assembly_from_geometry = transform * piece.assembly_from_geometry;
        }
        self.islands.par_iter_mut().for_each(|island| {
            for point in island.triangles.as_flattened_mut() {
                *point = transform.transform_point(point);
            }
            island.bounds = Aabb::from_points(island.points());
        });
    }

    /// The words in the names of a source's node, the node's parent and the material.
    pub fn words(&self, source: usize) -> Words {
        let Source { piece, lineage } = &self.sources[source];
        let nodes = lineage.iter().take(2).map(|&node| self.model.nodes[node].name.as_str());
        let material = self.model.materials[piece.primitive.material].name.as_str();
        Words::new(&nodes.chain([material]).collect::<Vec<_>>().join(" "))
    }
}

/// The lower-case words of a name such as `BodyDoorL_01`.
pub struct Words(Vec<String>);

impl Words {
    pub fn new(name: &str) -> Self {
        let letters: Vec<char> = name.chars().collect();
        let mut spaced = String::new();
        for (index, &letter) in letters.iter().enumerate() {
            let lower = |index: usize| letters.get(index).is_some_and(|c| c.is_lowercase());
            if letter.is_uppercase() && (lower(index.wrapping_sub(1)) || lower(index + 1)) {
                spaced.push(' ');
            }
            spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        }
        Self(spaced.split_whitespace().map(str::to_owned).collect())
    }

    /// Whether one of the space-separated `hints` is here, singular or plural.
    pub fn any(&self, hints: &str) -> bool {
        let is = |word: &str, hint| word == hint || word.strip_suffix('s') == Some(hint);
        hints.split(' ').any(|hint| self.0.iter().any(|word| is(word, hint)))
    }
}

pub fn bounds_of<'a>(islands: impl IntoIterator<Item = &'a Island>) -> Aabb {
    islands.into_iter().map(|island| island.bounds).fold(Aabb::EMPTY, Aabb::union)
}

pub fn encloses(outer: &Aabb, inner: &Aabb) -> bool {
    outer.min <= inner.min && inner.max <= outer.max
}

pub fn area([a, b, c]: &Triangle) -> f32 {
    (b - a).cross(&(c - a)).norm() / 2.0
}

pub fn centroid([a, b, c]: &Triangle) -> Point3<f32> {
    (a + b.coords + c.coords) / 3.0
}

/// The centre of a surface's area.
pub fn center_of_area<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> Option<Point3<f32>> {
    let (sum, total) = triangles.fold((Vector3::zeros(), 0.0), |(sum, total), triangle| {
        let area = area(triangle);
        (sum + centroid(triangle).coords * area, total + area)
    });
    (total > 0.0).then(|| Point3::from(sum / total))
}

/// The lowest and the highest value.
pub fn extent(values: impl IntoIterator<Item = f32>) -> [f32; 2] {
    let widen = |[low, high]: [f32; 2], value: f32| [low.min(value), high.max(value)];
    values.into_iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)
}

fn islands(model: &Model, source: usize, piece: &Piece) -> Vec<Island> {
    let geometry = &model.geometries[piece.primitive.geometry];
    let place = |&position| piece.assembly_from_geometry.transform_point(&Point3::from(position));
    let points: Vec<_> = geometry.positions.iter().map(place).collect();
    let mesh = geometry.triangles();
    if mesh.is_empty() || !points.iter().all(|point| point.coords.norm().is_finite()) {
        return Vec::new();
    }
    // Vertices that differ only in normal or UV are one point of the surface.
    let (count, welded) = meshopt::generate_vertex_remap(&geometry.positions, None);
    let mut sets = DisjointSets((0..count as u32).collect());
    for triangle in mesh {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut island_of_root = vec![None; count];
    let mut islands = Vec::new();
    for (index, triangle) in mesh.iter().enumerate() {
        let root = sets.root(welded[triangle[0] as usize]);
        let island = *island_of_root[root as usize].get_or_insert_with(|| {
            islands.push(Island {
                source,
                indices: vec![],
                triangles: vec![],
                bounds: Aabb::EMPTY,
            });
            islands.len() - 1
        });
        let (island, triangle) = (&mut islands[island], triangle.map(|v| points[v as usize]));
        island.indices.push(index as u32);
        island.triangles.push(triangle);
        island.bounds = island.bounds.union(Aabb::from_points(triangle));
    }
    islands
}

struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
