//! The part of glTF's JSON that is read. Extensions are fields like any other.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Interpolation;

/// Declares JSON objects whose fields are all optional, with camel-case names.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$meta])* pub(super) $field: $type,)* }
    )*};
}

/// Accessors by the name of the attribute that they hold.
pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    struct Document {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        extensions: DocumentExtensions,
    }
    struct Asset {
        version: String,
    }
    struct DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        lighting: Lighting,
        #[serde(rename = "KHR_materials_variants")]
        wardrobe: Wardrobe,
    }
    struct Wardrobe {
        variants: Vec<Named>,
    }
    struct Named {
        name: String,
    }
    struct Lighting {
        lights: Vec<Light>,
    }
    struct Light {
        r#type: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    struct Spot {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }
    struct Scene {
        nodes: Vec<usize>,
    }

    // A crowd has a million nodes, so what is rare is boxed.
    struct Node {
        name: String,
        children: Vec<usize>,
        mesh: Option<u32>,
        skin: Option<u32>,
        camera: Option<u32>,
        matrix: Option<Box<[f32; 16]>>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        weights: Box<[f32]>,
        extensions: Option<Box<NodeExtensions>>,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
    }
    struct NodeLight {
        light: usize,
    }
    struct Instancing {
        attributes: Attributes,
    }
    struct Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    struct Camera {
        perspective: Option<Lens>,
        orthographic: Option<Lens>,
    }
    struct Lens {
        yfov: f32,
        ymag: f32,
        znear: f32,
        zfar: f32,
    }

    struct Mesh {
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Mappings,
    }
    struct Mappings {
        mappings: Vec<Mapping>,
    }
    struct Mapping {
        material: usize,
        variants: Vec<usize>,
    }
    struct Draco {
        buffer_view: usize,
        attributes: BTreeMap<String, u32>,
    }

    struct Animation {
        name: String,
        channels: Vec<Channel>,
        samplers: Vec<AnimationSampler>,
    }
    struct Channel {
        sampler: usize,
        target: Target,
    }
    struct Target {
        node: Option<usize>,
        path: String,
    }
    struct AnimationSampler {
        input: usize,
        output: usize,
        interpolation: Interpolation,
    }

    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_clearcoat")]
        clearcoat: Clearcoat,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: Emission,
        #[serde(rename = "KHR_materials_iridescence")]
        film: Film,
        #[serde(rename = "KHR_materials_ior")]
        refraction: Refraction,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_specular")]
        specular: Specular,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_volume")]
        volume: Volume,
    }
    struct Clearcoat {
        clearcoat_factor: f32,
        clearcoat_texture: Option<TextureInfo>,
        clearcoat_roughness_factor: f32,
        clearcoat_roughness_texture: Option<TextureInfo>,
        clearcoat_normal_texture: Option<TextureInfo>,
    }
    struct Emission {
        emissive_strength: Option<f32>,
    }
    struct Refraction {
        ior: Option<f32>,
    }
    struct SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    struct Transmission {
        transmission_factor: f32,
        transmission_texture: Option<TextureInfo>,
    }
    struct Volume {
        thickness_factor: f32,
        thickness_texture: Option<TextureInfo>,
        attenuation_color: Option<[f32; 3]>,
        attenuation_distance: Option<f32>,
    }
    struct Specular {
        specular_factor: Option<f32>,
        specular_texture: Option<TextureInfo>,
        specular_color_factor: Option<[f32; 3]>,
        specular_color_texture: Option<TextureInfo>,
    }
    struct Film {
        iridescence_factor: f32,
        iridescence_texture: Option<TextureInfo>,
        iridescence_ior: Option<f32>,
        iridescence_thickness_minimum: Option<f32>,
        iridescence_thickness_maximum: Option<f32>,
        iridescence_thickness_texture: Option<TextureInfo>,
    }
    struct TextureInfo {
        index: usize,
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    struct TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }
    struct Texture {
        source: Option<usize>,
        sampler: Option<usize>,
        extensions: TextureExtensions,
    }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")]
        basis: TextureSource,
    }
    struct TextureSource {
        source: Option<usize>,
    }
    struct Sampler {
        mag_filter: u32,
        min_filter: u32,
        wrap_s: u32,
        wrap_t: u32,
    }
    struct Image {
        name: Option<String>,
        uri: Option<String>,
        buffer_view: Option<usize>,
    }

    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse {
        count: usize,
        indices: SparseData,
        values: SparseData,
    }
    struct SparseData {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    struct BufferView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: BufferViewExtensions,
    }
    struct BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Buffer {
        uri: Option<String>,
        extensions: BufferExtensions,
    }
    struct BufferExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt: MeshoptBuffer,
    }
    struct MeshoptBuffer {
        fallback: bool,
    }
}
