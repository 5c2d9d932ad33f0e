//! Samplers, made once for each description.

use ash::vk;
use parking_lot::Mutex;

use crate::FastMap;
use crate::error::Result;

/// How an image is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub magnify: vk::Filter,
    pub minify: vk::Filter,
    pub wrap: [vk::SamplerAddressMode; 2],
    pub skips_mips: bool,
    /// 1 is none.
    pub anisotropy: u32,
    /// Returns how much of the footprint is no nearer than a reference depth.
    pub compares_depth: bool,
}

impl Sampler {
    pub const LINEAR: Self = Self {
        magnify: vk::Filter::LINEAR,
        minify: vk::Filter::LINEAR,
        wrap: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
        skips_mips: false,
        anisotropy: 1,
        compares_depth: false,
    };
    pub const NEAREST: Self =
        Self { magnify: vk::Filter::NEAREST, minify: vk::Filter::NEAREST, ..Self::LINEAR };
    pub const TILED: Self = Self { wrap: [vk::SamplerAddressMode::REPEAT; 2], ..Self::LINEAR };
    pub const SHADOW: Self = Self { compares_depth: true, ..Self::LINEAR };

    fn info(self) -> vk::SamplerCreateInfo<'static> {
        let between_levels = match self.minify {
            vk::Filter::LINEAR if !self.compares_depth && !self.skips_mips => {
                vk::SamplerMipmapMode::LINEAR
            }
            _ => vk::SamplerMipmapMode::NEAREST,
        };
        vk::SamplerCreateInfo::default()
            .mag_filter(self.magnify)
            .min_filter(self.minify)
            .mipmap_mode(between_levels)
            .address_mode_u(self.wrap[0])
            .address_mode_v(self.wrap[1])
            .address_mode_w(self.wrap[0])
            .anisotropy_enable(self.anisotropy > 1)
            .max_anisotropy(self.anisotropy as f32)
            .compare_enable(self.compares_depth)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            // Above zero, or the magnification filter would always apply.
            .max_lod(if self.skips_mips { 0.25 } else { vk::LOD_CLAMP_NONE })
    }
}

#[derive(Default)]
pub(super) struct Samplers(Mutex<FastMap<Sampler, vk::Sampler>>);

impl Samplers {
    pub fn get(&self, device: &ash::Device, sampler: Sampler) -> Result<vk::Sampler> {
        let mut made = self.0.lock();
        if let Some(&raw) = made.get(&sampler) {
            return Ok(raw);
        }
        // SAFETY: settings keep the anisotropy within the device's limit.
        let raw = unsafe { device.create_sampler(&sampler.info(), None) }?;
        made.insert(sampler, raw);
        Ok(raw)
    }

    pub fn destroy(&mut self, device: &ash::Device) {
        for (_, raw) in self.0.get_mut().drain() {
            // SAFETY: only the device's own drop calls this, when no frame is left.
            unsafe { device.destroy_sampler(raw, None) };
        }
    }
}
