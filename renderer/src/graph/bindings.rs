//! Resources offered to a shader, by the names that its source gives them.

use std::sync::Arc;

use bytemuck::Pod;

use crate::backend::{Descriptor, Image, Sampler, Slice};

/// Room for this many spares most lists from growing.
const USUAL_COUNT: usize = 16;

/// A shader may use any of these, and is refused if it uses anything else.
#[derive(Clone, Default)]
pub struct Bindings {
    pub(super) descriptors: Vec<(&'static str, Descriptor)>,
    pub(super) params: Vec<u8>,
}

impl Bindings {
    pub fn uniform(self, name: &'static str, data: &Slice) -> Self {
        self.with(name, Descriptor::Uniform(data.clone()))
    }

    pub fn read(self, name: &'static str, data: &Slice) -> Self {
        self.with(name, Descriptor::ReadBuffer(data.clone()))
    }

    pub fn write(self, name: &'static str, data: &Slice) -> Self {
        self.with(name, Descriptor::WriteBuffer(data.clone()))
    }

    pub fn sample(self, name: &'static str, image: &Arc<Image>, sampler: Sampler) -> Self {
        self.with(name, Descriptor::Sampled(image.clone(), sampler))
    }

    /// An image that is read texel by texel.
    pub fn fetch(self, name: &'static str, image: &Arc<Image>) -> Self {
        self.sample(name, image, Sampler::NEAREST)
    }

    pub fn store(self, name: &'static str, image: &Arc<Image>) -> Self {
        self.store_level(name, image, 0)
    }

    pub fn store_level(self, name: &'static str, image: &Arc<Image>, level: u32) -> Self {
        self.with(name, Descriptor::WriteImage(image.clone(), level))
    }

    /// A small uniform named `params`. It is no push constant, since Mesa 22's lavapipe
    /// crashes on a shader that branches on one.
    pub fn params<T: Pod>(self, params: &T) -> Self {
        Self { params: bytemuck::bytes_of(params).to_vec(), ..self }
    }

    /// With all of `other`'s resources too.
    pub fn and(mut self, other: Self) -> Self {
        self.descriptors.extend(other.descriptors);
        self
    }

    /// Makes room for another resource of this name.
    pub fn without(mut self, name: &str) -> Self {
        self.descriptors.retain(|(known, _)| *known != name);
        self
    }

    fn with(mut self, name: &'static str, descriptor: Descriptor) -> Self {
        if self.descriptors.is_empty() {
            self.descriptors.reserve(USUAL_COUNT);
        }
        self.descriptors.push((name, descriptor));
        self
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Descriptor> + Clone {
        self.descriptors.iter().map(|(_, descriptor)| descriptor)
    }
}
