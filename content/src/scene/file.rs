//! The tables and keys of a scene file. Numbers check their own range, so errors keep their line.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::builtin::Surface;

/// A number from `MIN` to `MAX` thousandths.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Within<const MIN: i64, const MAX: i64>(pub(super) f32);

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
type Share = Within<0, 1000>;
type Brightness = Within<0, 1_000_000>;

/// Exactly `N` numbers. A plain array would let extra ones pass unnoticed.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Within<MIN, MAX>>")]
pub(super) struct List<const N: usize, const MIN: i64, const MAX: i64>(pub(super) [f32; N]);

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
type Color = List<3, 0, 1_000_000>;

/// One number or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
pub(crate) enum Numbers {
    One(f32),
    Many(Vec<f32>),
}

impl Numbers {
    pub(crate) fn as_slice(&self) -> &[f32] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Many(numbers) => numbers,
        }
    }
}

/// New values for a material, by parameter name.
pub(super) type Parameters = BTreeMap<Spanned<String>, Parameter>;

/// A material's numbers, or the file of its surface function.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
pub(super) enum Parameter {
    Numbers(Numbers),
    File(String),
}

/// By material name.
pub(super) type Overrides = BTreeMap<Spanned<String>, Parameters>;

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
        pool: Vec<Spanned<PoolTable>>,
        #[serde(default)]
        patch: Vec<PatchTable>,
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
        material: Parameters,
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
        #[serde(default)]
        materials: Overrides,
    }
    struct VehicleTable {
        file: Spanned<String>,
        #[serde(default)]
        position: Place<3>,
        #[serde(default)]
        yaw: Degrees,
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
    struct PatchTable {
        surface: Surface,
        center: Place<2>,
        size: Size,
    }
    struct PoolTable {
        center: Place<2>,
        size: Size,
        depth: Option<Within<50, 100_000>>,
        #[serde(default)]
        water: Parameters,
    }
}
