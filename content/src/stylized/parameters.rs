//! The parameters of the masters. Colours are linear.

use std::sync::Arc;

use super::{Gradients, SpecPanorama};
use crate::parameters::parameters;
use crate::{Channels, Texture};

parameters! {
    /// What a master adds to a material. [`Master::has`](crate::Master::has) says which of these
    /// each one reads.
    pub struct Stylized {
        /// Colour, with the emissive mask in alpha. It replaces the model's own.
        "BaseColor" => base_color: Texture = Texture::of(Channels::Any);
        /// Tangent-space normals, in place of the model's own.
        "Normal" => normal: Texture = Texture::of(Channels::Three);
        /// Cavity, roughness and metalness, in place of the model's metallic-roughness texture.
        "CRM" => crm: Texture = Texture::of(Channels::Three);
        /// An equirectangular .hdr, which is every reflection.
        "SpecPanorama" => panorama: SpecPanorama = SpecPanorama::default();
        /// A file of gradients.
        "Atlas" => atlas: Arc<Gradients> = Gradients::built_in();

        /// Reads CRM, in place of Cavity, Roughness and Metallic.
        "bUseCRMTexture" => use_crm_texture: bool = false;
        /// Boosts reflections at a grazing angle.
        "bSpecularFresnel" => specular_fresnel: bool = true;
        /// Emits by the base colour's alpha. A texture with no alpha glows all over.
        "bEmissive" => emissive: bool = false;
        /// Blends to the skin's falloff where the red vertex colour says.
        "bSkin" => skin: bool = true;
        /// Gives skin a waxy glow where the sun is weakest.
        "bUnderglow" => underglow: bool = true;
        /// Lights the silhouette in the colour of its side.
        "bFriendFoeRim" => friend_foe_rim: bool = true;
        /// Picks the enemy's rim, unless the placed model has a side of its own.
        "bEnemy" => enemy: bool = false;
        /// The diffuse response.
        "bUseDiffuse" => use_diffuse: bool = true;
        /// The panorama's reflection.
        "bUseSpecular" => use_specular: bool = true;
        /// A shadow darkens a point as turning from the sun does.
        "bReceiveShadows" => receive_shadows: bool = true;
        /// Shows the one term that DebugMode picks.
        "bDebug" => debug: bool = false;

        /// Multiplies the base colour.
        "Tint" => tint: [f32; 3] = [1.0; 3], 0.0..=10.0;
        /// Darkens colour and reflection, as a crease does. 1 is none.
        "Cavity" => cavity: f32 = 1.0, 0.0..=1.0;
        /// Blurs and weakens the reflection.
        "Roughness" => roughness: f32 = 0.5, 0.0..=1.0;
        /// Trades the diffuse response for a stronger, tinted reflection.
        "Metallic" => metallic: f32 = 0.0, 0.0..=1.0;
        /// Scales the emissive mask.
        "EmissiveIntensity" => emissive_intensity: f32 = 1.0, 0.0..=1000.0;

        /// The strength of reflections.
        "SpecularScalar" => specular_scalar: f32 = 0.12, 0.0..=100.0;
        /// The panorama's level that a roughness of 1 reads. Level 8 is four texels round.
        "MaxMip" => max_mip: f32 = 8.0, 0.0..=16.0;
        /// How much stronger reflections are at a grazing angle.
        "FresnelBoost" => fresnel_boost: f32 = 2.0, 0.0..=100.0;

        /// The rim's brightness.
        "RimIntensity" => rim_intensity: f32 = 1.5, 0.0..=100.0;
        /// How much the rim prefers what faces up.
        "RimUpBias" => rim_up_bias: f32 = 0.35, 0.0..=1.0;
        /// How much it prefers what is high on the posed model.
        "RimHeightBias" => rim_height_bias: f32 = 0.25, 0.0..=1.0;

        /// Scales the red vertex colour, which is full on an unpainted mesh.
        "SkinAmount" => skin_amount: f32 = 0.0, 0.0..=1.0;
        /// How tightly the underglow hugs the silhouette.
        "UnderglowPower" => underglow_power: f32 = 2.5, 0.01..=100.0;
        /// The underglow's brightness.
        "UnderglowIntensity" => underglow_intensity: f32 = 1.0, 0.0..=100.0;

        /// Where the dark side ends, from 0, facing away from the sun, to 1, facing it.
        "ShadowEdge" => shadow_edge: f32 = 0.35, 0.0..=1.0;
        /// Where the lit side begins.
        "LightEdge" => light_edge: f32 = 0.65, 0.0..=1.0;
        /// The light on the dark side.
        "ShadowColor" => shadow_color: [f32; 3] = [0.12, 0.15, 0.22], 0.0..=10.0;
        /// The light on the lit side.
        "LightColor" => light_color: [f32; 3] = [1.0; 3], 0.0..=10.0;

        /// The atlas's row for the diffuse falloff, counted from 0.
        "DiffuseRow" => diffuse_row: f32 = 0.0, 0.0..=63.0;
        /// Its row for the skin's falloff.
        "SkinRow" => skin_row: f32 = 1.0, 0.0..=63.0;
        /// Its row for the underglow.
        "UnderglowRow" => underglow_row: f32 = 2.0, 0.0..=63.0;
        /// Its row for the enemy's rim.
        "EnemyRimRow" => enemy_rim_row: f32 = 3.0, 0.0..=63.0;
        /// Its row for the ally's rim.
        "AllyRimRow" => ally_rim_row: f32 = 4.0, 0.0..=63.0;
        /// 1 diffuse, 2 specular, 3 normal, 4 cavity, 5 rim mask, 6 skin mask, 7 underglow,
        /// 8 distance, 9 roughness, 10 metalness.
        "DebugMode" => debug_mode: f32 = 1.0, 1.0..=10.0;
    }
}
