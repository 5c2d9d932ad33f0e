//! The driver's compiled pipelines, kept on disk between runs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ash::vk;
use xxhash_rust::xxh3::xxh3_64;

use super::Device;
use crate::error::Result;

/// Edited shaders leave their old pipelines behind. Past this size the cache starts again.
const MOST_BYTES: usize = 64 << 20;

/// Saved when dropped, as a checksum and then the driver's data.
pub struct PipelineCache {
    pub(super) raw: vk::PipelineCache,
    pub(super) device: Arc<Device>,
    file: Option<PathBuf>,
    loaded_checksum: u64,
}

impl PipelineCache {
    pub fn open(device: &Arc<Device>, folder: Option<&Path>) -> Result<Self> {
        let driver = u128::from_be_bytes(device.adapter.properties.pipeline_cache_uuid);
        let name = format!("pipelines-{:x}-{driver:032x}.bin", device.info().device_id);
        let file = folder.map(|folder| folder.join(name));
        let stored = file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        let data = verified(&stored).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
        // SAFETY: the data is empty, or is unchanged since this driver gave it out.
        let raw = unsafe { device.raw.create_pipeline_cache(&info, None) }?;
        Ok(Self { raw, device: device.clone(), file, loaded_checksum: xxh3_64(data) })
    }

    fn save(&self, file: &Path) -> std::io::Result<()> {
        // SAFETY: the cache is alive.
        let data = unsafe { self.device.raw.get_pipeline_cache_data(self.raw) };
        let data = data.map_err(std::io::Error::other)?;
        let checksum = xxh3_64(&data);
        if checksum == self.loaded_checksum {
            return Ok(());
        }
        let folder = file.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&checksum.to_le_bytes())?;
        draft.write_all(&data)?;
        draft.persist(file)?;
        Ok(())
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        if let Some(file) = &self.file
            && let Err(error) = self.save(file)
        {
            log::warn!("{}: cannot save the pipeline cache: {error}", file.display());
        }
        // SAFETY: pipelines do not refer to the cache that made them.
        unsafe { self.device.raw.destroy_pipeline_cache(self.raw, None) };
    }
}

/// Drivers may crash on damaged data, so it must not reach them.
fn verified(stored: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = stored.split_first_chunk()?;
    (data.len() <= MOST_BYTES && u64::from_le_bytes(*checksum) == xxh3_64(data)).then_some(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_intact_data_is_used() {
        let stored = [&xxh3_64(b"pipelines").to_le_bytes()[..], b"pipelines"].concat();
        assert_eq!(verified(&stored), Some(&b"pipelines"[..]));
        assert_eq!(verified(&stored[..stored.len() - 1]), None);
        assert_eq!(verified(&stored[..3]), None);
    }
}
