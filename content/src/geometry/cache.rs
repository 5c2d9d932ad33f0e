//! Keeps built geometry on disk, named by the hash of the mesh that it was built from.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::{Pod, cast_slice};
use nalgebra::Point3;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Geometry, MeshData, Topology};
use crate::Aabb;

/// A smaller mesh is built in about the time that its file would take to open.
const FEWEST_CACHED_TRIANGLES: usize = 64;
/// Past this, the oldest files go.
const MAX_FOLDER_BYTES: u64 = 1 << 30;

/// Changes with the code that builds geometry, so that nobody has to remember a version number.
static BUILDER_HASH: LazyLock<u64> = LazyLock::new(|| {
    let sources = concat!(
        include_str!("build.rs"),
        include_str!("cache.rs"),
        include_str!("lod.rs"),
        include_str!("mesh_data.rs"),
        include_str!("mod.rs"),
        include_str!("packing.rs"),
        include_str!("tangents.rs"),
    );
    xxh3_64(sources.as_bytes())
});

/// A geometry, after two numbers that say what it is.
type Tagged = ([u32; 2], Geometry);

/// A cache that never fails: what it cannot read it builds, and what it cannot write it forgets.
pub(crate) struct GeometryCache {
    folder: Option<PathBuf>,
    has_grown: AtomicBool,
}

impl GeometryCache {
    pub(crate) fn new(cache_folder: Option<&Path>) -> Self {
        let folder = cache_folder.map(|folder| folder.join("geometry"));
        Self { folder, has_grown: AtomicBool::new(false) }
    }

    /// The same as [`Geometry::build`].
    pub(crate) fn build(&self, mesh: MeshData) -> Geometry {
        let is_worth_a_file = mesh.topology == Topology::Triangles
            && mesh.indices.len() / 3 >= FEWEST_CACHED_TRIANGLES;
        let Some(folder) = self.folder.as_ref().filter(|_| is_worth_a_file) else {
            return Geometry::build(mesh);
        };
        let path = folder.join(format!("{:032x}", key(&mesh)));
        if let Some(geometry) = fs::read(&path).ok().and_then(|bytes| decode(&bytes)) {
            return geometry;
        }
        let geometry = Geometry::build(mesh);
        self.store(folder, &path, &encode(&geometry));
        geometry
    }

    /// The tagged geometries that `make` gives, kept together under a hash of all that it reads.
    pub(crate) fn set(&self, key: u128, make: impl FnOnce() -> Vec<Tagged>) -> Vec<Tagged> {
        let Some(folder) = &self.folder else { return make() };
        let path = folder.join(format!("{:032x}", key ^ u128::from(*BUILDER_HASH)));
        fs::read(&path).ok().and_then(|bytes| decode_set(&bytes)).unwrap_or_else(|| {
            let set = make();
            self.store(folder, &path, &encode_set(&set));
            set
        })
    }

    fn store(&self, folder: &Path, path: &Path, bytes: &[u8]) {
        match write_whole(folder, path, bytes) {
            Ok(()) => self.has_grown.store(true, Ordering::Relaxed),
            Err(error) => log::debug!("{} is not cached: {error}", path.display()),
        }
    }
}

impl Drop for GeometryCache {
    fn drop(&mut self) {
        if let Some(folder) =
            self.folder.as_ref().filter(|_| self.has_grown.load(Ordering::Relaxed))
            && let Err(error) = trim(folder)
        {
            log::debug!("{} is not trimmed: {error}", folder.display());
        }
    }
}

fn key(mesh: &MeshData) -> u128 {
    let streams: [&[u8]; 9] = [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.uv0),
        cast_slice(&mesh.uv1),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.indices),
        cast_slice(&mesh.origins),
        cast_slice(mesh.normal_map_uv_set.as_slice()),
    ];
    let mut hasher = Xxh3::with_seed(*BUILDER_HASH);
    for stream in streams {
        hasher.update(&stream.len().to_le_bytes());
        hasher.update(stream);
    }
    hasher.digest128()
}

/// Each list after its length in bytes, then a checksum of it all.
fn encode(geometry: &Geometry) -> Vec<u8> {
    let lists: [&[u8]; 6] = [
        cast_slice(&geometry.positions),
        cast_slice(&geometry.attributes),
        cast_slice(&geometry.indices),
        cast_slice(&geometry.lods),
        cast_slice(&geometry.shadow_lods),
        cast_slice(&geometry.origins),
    ];
    encode_lists(lists)
}

fn encode_lists<'a>(lists: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for list in lists {
        bytes.extend((list.len() as u64).to_le_bytes());
        bytes.extend(list);
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn checked_lists(bytes: &[u8]) -> Option<&[u8]> {
    let (lists, checksum) = bytes.split_last_chunk()?;
    (xxh3_64(lists) == u64::from_le_bytes(*checksum)).then_some(lists)
}

fn encode_set(set: &[Tagged]) -> Vec<u8> {
    let (tags, geometries): (Vec<_>, Vec<_>) =
        set.iter().map(|(tag, it)| (*tag, encode(it))).unzip();
    encode_lists([cast_slice(&tags)].into_iter().chain(geometries.iter().map(Vec::as_slice)))
}

fn decode_set(bytes: &[u8]) -> Option<Vec<Tagged>> {
    let mut rest = checked_lists(bytes)?;
    let tags: Vec<[u32; 2]> = take_list(&mut rest)?;
    tags.into_iter().map(|tag| Some((tag, decode(&take_list(&mut rest)?)?))).collect()
}

fn decode(bytes: &[u8]) -> Option<Geometry> {
    let mut rest = checked_lists(bytes)?;
    let positions: Vec<[f32; 3]> = take_list(&mut rest)?;
    Some(Geometry {
        bounds: Aabb::from_points(positions.iter().copied().map(Point3::from)),
        positions,
        attributes: take_list(&mut rest)?,
        indices: take_list(&mut rest)?,
        lods: take_list(&mut rest)?,
        shadow_lods: take_list(&mut rest)?,
        origins: take_list(&mut rest)?,
        topology: Topology::Triangles,
        deformation: None,
    })
}

fn take_list<T: Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (list, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    Some(bytemuck::pod_collect_to_vec(list))
}

/// Writes under another name first, so that a second instance never reads half a file.
fn write_whole(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

fn trim(folder: &Path) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort();
    let mut kept_bytes = 0;
    for (_, length, path) in files.iter().rev() {
        kept_bytes += length;
        if kept_bytes > MAX_FOLDER_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
