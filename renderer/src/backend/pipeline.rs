//! Compute and graphics pipelines.

use std::sync::Arc;

use ash::vk;
use crumple_shaders::{Shader, Stage};

use super::{Device, PipelineCache, SetLayout};
use crate::error::Result;

pub(super) const SHADER_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

/// One vertex buffer's layout.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// Location, format and offset.
    pub attributes: &'static [(u32, vk::Format, usize)],
}

/// Which sides of a triangle are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Faces {
    pub front_only: bool,
    /// The front winds clockwise, as it does under a mirroring transform.
    pub mirrored: bool,
}

/// The use of the depth buffer, in which nearer is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    Ignore,
    Test,
    Write,
    /// Writes, whatever is there.
    Replace,
    /// Writes, pushed back by its slope, and flattens what is nearer than the near plane.
    Shadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Writes no colour.
    Keep,
    Replace,
    Premultiplied,
    /// Adds the first output to what is behind, multiplied by the second output.
    Transmit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RasterState {
    pub streams: &'static [VertexStream],
    pub topology: vk::PrimitiveTopology,
    /// Set at each draw, so it takes no pipeline of its own.
    pub faces: Faces,
    pub depth: Depth,
    pub blend: Blend,
}

impl RasterState {
    /// Triangles with no vertex buffers, depth or blending.
    pub const PLAIN: Self = Self {
        streams: &[],
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        faces: Faces { front_only: false, mirrored: false },
        depth: Depth::Ignore,
        blend: Blend::Replace,
    };

    fn vertex_input(
        &self,
    ) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, stream) in (0..).zip(self.streams) {
            let (stride, input_rate) = (stream.stride as u32, stream.rate);
            bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            attributes.extend(stream.attributes.iter().map(|&(location, format, offset)| {
                let offset = offset as u32;
                vk::VertexInputAttributeDescription { location, binding, format, offset }
            }));
        }
        (bindings, attributes)
    }

    fn rasterization(&self) -> vk::PipelineRasterizationStateCreateInfo<'static> {
        vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(self.depth == Depth::Shadow)
            .depth_bias_enable(self.depth == Depth::Shadow)
            .depth_bias_constant_factor(-2.0)
            .depth_bias_slope_factor(-1.0)
            .line_width(1.0)
    }

    fn depth_stencil(&self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.depth != Depth::Ignore)
            .depth_write_enable(matches!(self.depth, Depth::Write | Depth::Replace | Depth::Shadow))
            .depth_compare_op(match self.depth {
                Depth::Replace => vk::CompareOp::ALWAYS,
                _ => vk::CompareOp::GREATER_OR_EQUAL,
            })
    }

    fn color_blend(&self) -> vk::PipelineColorBlendAttachmentState {
        use vk::BlendFactor as Factor;
        let (color, alpha) = match self.blend {
            Blend::Keep => return vk::PipelineColorBlendAttachmentState::default(),
            Blend::Replace => (Factor::ZERO, Factor::ZERO),
            Blend::Premultiplied => (Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
            Blend::Transmit => (Factor::SRC1_COLOR, Factor::SRC1_ALPHA),
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend != Blend::Replace)
            .src_color_blend_factor(Factor::ONE)
            .dst_color_blend_factor(color)
            .src_alpha_blend_factor(Factor::ONE)
            .dst_alpha_blend_factor(alpha)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }
}

/// The formats of the images that a pass draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Targets {
    pub color: Option<vk::Format>,
    pub depth: Option<vk::Format>,
    pub samples: u32,
}

pub struct Pipeline {
    pub(super) raw: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    pub(super) bind_point: vk::PipelineBindPoint,
    pub(super) sets: Vec<Arc<SetLayout>>,
    pub(super) group_size: [u32; 3],
    device: Arc<Device>,
}

impl Pipeline {
    /// A graphics pipeline if `raster` is given, or else a compute pipeline.
    /// `features` are specialization constants 0 and 1 of every stage.
    pub fn new(
        cache: &PipelineCache,
        name: &str,
        shaders: &[&Shader],
        features: u64,
        sets: &[Arc<SetLayout>],
        raster: Option<(RasterState, Targets)>,
    ) -> Result<Arc<Self>> {
        let device = &cache.device;
        let mut pipeline = Self {
            raw: vk::Pipeline::null(),
            layout: create_layout(device, sets)?,
            bind_point: match raster {
                Some(_) => vk::PipelineBindPoint::GRAPHICS,
                None => vk::PipelineBindPoint::COMPUTE,
            },
            sets: sets.to_vec(),
            group_size: shaders[0].group_size,
            device: device.clone(),
        };
        let modules: Vec<_> =
            shaders.iter().map(|shader| Module::new(device, shader)).collect::<Result<_>>()?;
        let halves = [features as u32, (features >> 32) as u32];
        let entries = [0, 1].map(|id| vk::SpecializationMapEntry {
            constant_id: id,
            offset: id * 4,
            size: 4,
        });
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::bytes_of(&halves));
        let stages: Vec<_> =
            modules.iter().map(|module| module.stage().specialization_info(&constants)).collect();
        pipeline.raw = match raster {
            Some((state, targets)) => {
                create_graphics(cache, pipeline.layout, &stages, state, targets)
            }
            None => create_compute(cache, pipeline.layout, stages[0]),
        }?;
        device.set_name(pipeline.raw, name);
        Ok(Arc::new(pipeline))
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: frames hold the pipelines that they use, and a null handle is ignored.
        unsafe {
            self.device.raw.destroy_pipeline(self.raw, None);
            self.device.raw.destroy_pipeline_layout(self.layout, None);
        }
    }
}

fn create_layout(device: &Device, sets: &[Arc<SetLayout>]) -> Result<vk::PipelineLayout> {
    let sets: Vec<_> = sets.iter().map(|set| set.raw).collect();
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
    // SAFETY: the set layouts are alive.
    Ok(unsafe { device.raw.create_pipeline_layout(&info, None) }?)
}

fn create_compute(
    cache: &PipelineCache,
    layout: vk::PipelineLayout,
    stage: vk::PipelineShaderStageCreateInfo,
) -> Result<vk::Pipeline> {
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    // SAFETY: the shader's bindings were checked against the layout when it was compiled.
    let made = unsafe { cache.device.raw.create_compute_pipelines(cache.raw, &[info], None) };
    Ok(made.map_err(|(_, error)| error)?[0])
}

fn create_graphics(
    cache: &PipelineCache,
    layout: vk::PipelineLayout,
    stages: &[vk::PipelineShaderStageCreateInfo],
    state: RasterState,
    targets: Targets,
) -> Result<vk::Pipeline> {
    let (bindings, attributes) = state.vertex_input();
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let (rasterization, depth_stencil) = (state.rasterization(), state.depth_stencil());
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(targets.samples));
    let blends = targets.color.map(|_| state.color_blend());
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(blends.as_slice());
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
        vk::DynamicState::VIEWPORT,
        vk::DynamicState::SCISSOR,
        vk::DynamicState::CULL_MODE,
        vk::DynamicState::FRONT_FACE,
    ]);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(targets.color.as_slice())
        .depth_attachment_format(targets.depth.unwrap_or_default());
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth_stencil)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut rendering);
    // SAFETY: the shaders' bindings were checked against the layout when they were compiled.
    let made = unsafe { cache.device.raw.create_graphics_pipelines(cache.raw, &[info], None) };
    Ok(made.map_err(|(_, error)| error)?[0])
}

/// A shader module, which lives only while a pipeline is made from it.
struct Module<'a> {
    raw: vk::ShaderModule,
    stage: Stage,
    device: &'a Device,
}

impl<'a> Module<'a> {
    fn new(device: &'a Device, shader: &Shader) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.spirv);
        // SAFETY: the code is what shaderc made for Vulkan 1.3.
        let raw = unsafe { device.raw.create_shader_module(&info, None) }?;
        Ok(Self { raw, stage: shader.stage, device })
    }

    fn stage(&self) -> vk::PipelineShaderStageCreateInfo<'static> {
        let stage = match self.stage {
            Stage::Vertex => vk::ShaderStageFlags::VERTEX,
            Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
            Stage::Compute => vk::ShaderStageFlags::COMPUTE,
        };
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.raw).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its modules once it is made.
        unsafe { self.device.raw.destroy_shader_module(self.raw, None) };
    }
}
