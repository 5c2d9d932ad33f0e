//! The tables and keys of a scene file. Numbers check their own range, so errors keep their line.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::materials::Changes;
use crate::builtin::Surface;

/// A number from `MIN` to `MAX` thousandths.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Within<const MIN: i64, const MAX: i64>(pub(crate) f32);

impl<const MIN: i64, const MAX: i64> TryFrom<f64> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let [min, max] = [MIN, MAX].map(|limit| limit as f64 / 1000.0);
        match (min..=max).contains(&value) {
            true => Ok(Self(value as f32)),
            false => Err(format!("{value} is out of range: it must be from {min} to {max}")),
        }
    }
}

type Degrees = Within<-360_000, 360_000>;
pub(crate) type Share = Within<0, 1000>;
type Brightness = Within<0, 1_000_000>;

/// Exactly `N` numbers. A plain array would let extra ones pass unnoticed.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Within<MIN, MAX>>")]
pub(crate) struct List<const N: usize, const MIN: i64, const MAX: i64>(pub(crate) [f32; N]);

impl<const N: usize, const MIN: i64, const MAX: i64> TryFrom<Vec<Within<MIN, MAX>>>
    for List<N, MIN, MAX>
{
    type Error = String;

    fn try_from(numbers: Vec<Within<MIN, MAX>>) -> Result<Self, String> {
        match numbers.len() == N {
            true => Ok(Self(std::array::from_fn(|index| numbers[index].0))),
            false => Err(format!("expected {N} numbers, found {}", numbers.len())),
        }
    }
}

impl<const N: usize, const MIN: i64, const MAX: i64> Default for List<N, MIN, MAX> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

type Place<const N: usize> = List<N, -100_000_000, 100_000_000>;
type Size = List<2, 100, 8_000_000>;
pub(crate) type Color = List<3, 0, 1_000_000>;

/// By material name.
pub(super) type Overrides = BTreeMap<Spanned<String>, Changes>;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum SpacerShape {
    #[default]
    Box,
    Ellipsoid,
}

/// Declares tables that refuse unknown keys.
macro_rules! tables {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name { $($(#[$meta])* pub(super) $field: $type,)* }
    )*};
}

tables! {
    struct SceneFile {
        camera: Option<CameraTable>,
        sun: Option<SunTable>,
        sky: Option<Spanned<SkyTable>>,
        ground: Option<GroundTable>,
        #[serde(default)]
        model: Vec<ModelTable>,
        #[serde(default)]
        vehicle: Vec<VehicleTable>,
        #[serde(default)]
        lamp: Vec<LampTable>,
        #[serde(default)]
        pool: Vec<Spanned<PoolTable>>,
        #[serde(default)]
        patch: Vec<PatchTable>,
        #[serde(default)]
        prop: Vec<PropTable>,
        #[serde(default)]
        shot: Vec<ShotTable>,
        #[serde(default)]
        spacer: Vec<Spanned<SpacerTable>>,
        #[serde(default)]
        decal: Vec<Spanned<DecalTable>>,
        // Read by `cvars`, which keeps the lines.
        #[serde(rename = "cvars")]
        _cvars: Option<BTreeMap<String, IgnoredAny>>,
    }
    struct CameraTable {
        position: Place<3>,
        #[serde(default)]
        target: Place<3>,
        fov: Option<Within<1000, 170_000>>,
    }
    struct SunTable {
        azimuth: Option<Degrees>,
        elevation: Option<Within<-90_000, 90_000>>,
        color: Option<Color>,
        intensity: Option<Brightness>,
    }
    struct SkyTable {
        clouds: Option<Share>,
        file: Option<Spanned<String>>,
        intensity: Option<Brightness>,
        rotation: Option<Degrees>,
        color: Option<Color>,
        ambient: Option<Color>,
    }
    struct GroundTable {
        #[serde(default)]
        surface: Surface,
        size: Option<Size>,
        #[serde(default)]
        material: Changes,
    }
    struct ModelTable {
        file: Spanned<String>,
        #[serde(default)]
        position: Place<3>,
        #[serde(default)]
        yaw: Degrees,
        #[serde(default)]
        pitch: Degrees,
        #[serde(default)]
        roll: Degrees,
        scale: Option<Within<1, 10_000_000>>,
        solid: Option<bool>,
        variant: Option<Spanned<String>>,
        clip: Option<Spanned<String>>,
        #[serde(default)]
        phase: Within<0, 1_000_000_000>,
        speed: Option<Within<-100_000, 100_000>>,
        enemy: Option<bool>,
        grid: Option<Spanned<GridTable>>,
        #[serde(default)]
        materials: Overrides,
    }
    struct GridTable {
        count: [u16; 2],
        spacing: Place<2>,
    }
    struct LampTable {
        position: Place<3>,
        color: Option<Color>,
        intensity: Within<0, 1_000_000_000>,
        range: Option<Within<1, 100_000_000>>,
        target: Option<Place<3>>,
        cone: Option<List<2, 0, 90_000>>,
    }
    struct VehicleTable {
        file: Spanned<String>,
        rig: Option<String>,
        #[serde(default)]
        position: Place<3>,
        #[serde(default)]
        yaw: Degrees,
        variant: Option<Spanned<String>>,
        dirt: Option<DirtTable>,
        #[serde(default)]
        hits: Vec<HitTable>,
        #[serde(default)]
        materials: Overrides,
    }
    struct DirtTable {
        dust: Option<Share>,
        mud: Option<Share>,
        snow: Option<Share>,
        wet: Option<Share>,
    }
    struct HitTable {
        from: Place<3>,
        direction: Spanned<Place<3>>,
        speed: Within<0, 100_000>,
    }
    struct PropTable {
        file: Spanned<String>,
        profile: String,
        #[serde(default)]
        position: Place<3>,
        #[serde(default)]
        yaw: Degrees,
        #[serde(default)]
        anchored: bool,
        #[serde(default)]
        materials: Overrides,
    }
    struct ShotTable {
        from: Place<3>,
        to: Place<3>,
        target: Option<Place<3>>,
        seconds: Within<100, 3_600_000>,
        #[serde(default)]
        caption: String,
        stunt: Option<StuntTable>,
    }
    struct StuntTable {
        vehicle: Spanned<usize>,
        position: Place<3>,
        #[serde(default)]
        yaw: Degrees,
        speed: Within<0, 100_000>,
        #[serde(default)]
        throttle: Share,
    }
    struct PatchTable {
        surface: Surface,
        center: Place<2>,
        size: Size,
        #[serde(default)]
        relief: Within<0, 2000>,
        #[serde(default)]
        material: Changes,
    }
    struct SpacerTable {
        position: Place<3>,
        size: List<3, 1, 8_000_000>,
        #[serde(default)]
        yaw: Degrees,
        #[serde(default)]
        shape: SpacerShape,
    }
    struct DecalTable {
        file: Spanned<String>,
        position: Place<3>,
        size: Size,
        #[serde(default)]
        yaw: Degrees,
        mask: Option<u32>,
    }
    struct PoolTable {
        center: Place<2>,
        size: Size,
        depth: Option<Within<50, 100_000>>,
        #[serde(default)]
        ford: bool,
        #[serde(default)]
        water: Changes,
    }
}
