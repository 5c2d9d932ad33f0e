//! The frame graph: passes as plain data, run in the order in which they were declared.
//!
//! A pass names what it reads and writes. Barriers, image layouts, descriptor sets, pipelines,
//! lifetimes and the GPU timer all follow from that.

mod bindings;
mod lavapipe;
mod pass;
mod record;
mod staging;
mod transients;

use std::sync::Arc;

use bytemuck::Pod;

pub use self::bindings::Bindings;
pub use self::pass::{Dispatch, Draw, Raster};
use self::pass::{Pass, Work};
use self::staging::Staging;
use self::transients::Transients;
use crate::backend::{Access, Buffer, Device, Image, ImageDesc, Memory, Rect, Slice, Texels};
use crate::error::{Error, Result};
use crate::pipelines::Program;

/// The next frame's work. Uploads may join it at any time before it is recorded.
pub struct Graph {
    passes: Vec<Pass>,
    staging: Staging,
    images: Transients<ImageDesc, Image>,
    buffers: Transients<u64, Buffer>,
    device: Arc<Device>,
}

impl Graph {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            passes: Vec::new(),
            staging: Staging::new(device),
            images: Transients::default(),
            buffers: Transients::default(),
            device: device.clone(),
        }
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// An image for this frame, with undefined contents. Asking again for the same name and
    /// description gives the same image.
    pub fn image(&mut self, name: &'static str, desc: ImageDesc) -> Result<Arc<Image>> {
        self.images.get(name, desc, || Image::new(&self.device, name, desc))
    }

    /// Something to bind in place of an image that is switched off, and so never read.
    pub fn unused_image(&mut self, like: ImageDesc) -> Result<Arc<Image>> {
        self.image("unused", ImageDesc { size: [1, 1], levels: 1, ..like })
    }

    /// Like [`Self::image`], for a buffer of `count` values that shaders write.
    pub fn buffer<T>(&mut self, name: &'static str, count: u32) -> Result<Slice> {
        let size = u64::from(count.max(1)) * size_of::<T>() as u64;
        self.check_storage_size(name, size)?;
        // Rounding up keeps one buffer in use while the count drifts.
        let capacity = size.next_power_of_two();
        let create = || Buffer::new(&self.device, name, capacity, Memory::Device);
        Ok(self.buffers.get(name, capacity, create)?.slice(0, size))
    }

    /// Refuses a buffer that is too large for a shader to be given.
    pub fn check_storage_size(&self, name: &str, size: u64) -> Result<()> {
        let most = u64::from(self.device.limits().max_storage_buffer_range);
        if size > most {
            let problem =
                format!("the scene needs {size} bytes of {name}; this device takes {most}");
            return Err(Error::Limit(problem));
        }
        Ok(())
    }

    /// Values that the GPU can read during this frame.
    pub fn stage<T: Pod>(&mut self, values: &[T]) -> Result<Slice> {
        self.staging.write(bytemuck::cast_slice(values))
    }

    /// Copies values to the start of a lasting buffer.
    pub fn upload<T: Pod>(&mut self, values: &[T], to: Slice) -> Result<()> {
        if !values.is_empty() {
            let from = self.stage(values)?;
            self.copy(from, to);
        }
        Ok(())
    }

    pub fn copy(&mut self, from: Slice, to: Slice) {
        self.add("copy", Work::CopyBuffer { from, to });
    }

    /// Copies texels to the first level of an image.
    pub fn upload_texels(&mut self, regions: Vec<Texels>, to: &Arc<Image>) {
        if !regions.is_empty() {
            self.add("copy", Work::CopyToImage { regions, to: to.clone() });
        }
    }

    /// A new lasting image that holds these texels, and their mips if `desc` has any.
    pub fn texture<T: Pod>(
        &mut self,
        name: &str,
        desc: ImageDesc,
        texels: &[T],
    ) -> Result<Arc<Image>> {
        let image = Image::new(&self.device, name, desc)?;
        let (data, area) = (self.stage(texels)?, Rect::whole(desc.size));
        self.upload_texels(vec![Texels { data, area, layers: 0..desc.layers() }], &image);
        self.make_mips("copy", &image);
        Ok(image)
    }

    /// Fills a colour image with zeros.
    pub fn clear(&mut self, image: &Arc<Image>) {
        self.add("copy", Work::Clear(image.clone()));
    }

    pub fn make_mips(&mut self, name: &'static str, image: &Arc<Image>) {
        self.add(name, Work::MakeMips(image.clone()));
    }

    pub fn stretch(&mut self, name: &'static str, from: &Arc<Image>, to: &Arc<Image>) {
        self.add(name, Work::Stretch { from: from.clone(), to: to.clone() });
    }

    /// Runs a compute shader on at least this many threads.
    pub fn compute(
        &mut self,
        name: &'static str,
        program: Program,
        bindings: Bindings,
        threads: [u32; 3],
    ) {
        let dispatch = Dispatch { program, bindings: Bindings::default(), threads };
        self.compute_each(name, bindings, vec![dispatch]);
    }

    /// Runs dispatches with no barriers between them, so none may depend on another.
    pub fn compute_each(
        &mut self,
        name: &'static str,
        bindings: Bindings,
        mut dispatches: Vec<Dispatch>,
    ) {
        dispatches.retain(|dispatch| !dispatch.threads.contains(&0));
        if !dispatches.is_empty() {
            self.add(name, Work::Compute { bindings, dispatches });
        }
    }

    pub fn raster(&mut self, name: &'static str, raster: Raster) {
        self.add(name, Work::Raster(raster));
    }

    /// Copies to a download buffer, which the CPU can read once this frame has finished.
    pub fn download(&mut self, from: Slice, to: &Arc<Buffer>) {
        self.copy(from, to.whole());
        self.add("copy", Work::ReadBack(to.whole()));
    }

    /// Like [`Self::download`], for an image of four bytes a texel, into a new buffer.
    pub fn download_image(&mut self, from: &Arc<Image>) -> Result<Arc<Buffer>> {
        let bytes = from.size().map(u64::from).iter().product::<u64>() * 4;
        let data = Buffer::new(&self.device, "download", bytes, Memory::Download)?.whole();
        let to = Texels { data: data.clone(), area: Rect::whole(from.size()), layers: 0..1 };
        self.add("copy", Work::CopyFromImage { from: from.clone(), to });
        self.add("copy", Work::ReadBack(data.clone()));
        Ok(data.buffer)
    }

    /// Leaves an image ready for a use outside the graph.
    pub fn hand_over(&mut self, image: &Arc<Image>, next_use: Access) {
        self.add("present", Work::HandOver(image.clone(), next_use));
    }

    fn add(&mut self, name: &'static str, work: Work) {
        self.passes.push(Pass { name, work });
    }
}
