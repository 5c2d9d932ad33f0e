//! The portable state of a world, which every later release must read.
//!
//! Names here are names in files. Never rename a field, or change what it means; give a new one
//! `#[serde(default)]`.

use crumple_content::fx::Power;
use crumple_content::rig::DeformProfile;
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::physics::Motion;
use crate::{BodyId, Controls, DesignNames, DirtChange, Hit, MAX_DISTANCE, MAX_SPEED};

#[derive(Serialize, Deserialize)]
pub struct SavedWorld {
    /// What the host calls its scenery, and a hash of the solids.
    pub scene: Asset,
    pub steps: u64,
    /// How many ids have been given out.
    pub spawned: u32,
    pub rules: Rules,
    pub bodies: Vec<SavedBody>,
    pub props: Vec<SavedProp>,
    pub state_hash: u64,
}

/// Something that a file refers to, and does not hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    pub name: String,
    pub hash: u64,
}

/// The settings that change outcomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Each cvar's name and value.
    pub cvars: Vec<(String, String)>,
    pub default_profile: DeformProfile,
}

#[derive(Serialize, Deserialize)]
pub struct SavedBody {
    pub id: BodyId,
    pub design: Asset,
    pub motion: SavedMotion,
    pub is_parked: bool,
    pub controls: Controls,
    pub steering: Real,
    pub wheels: Vec<SavedWheel>,
    /// The first and the last node of its lattice.
    pub lattice: [[Real; 3]; 2],
    pub resolution: [u32; 3],
    pub marks: Marks,
    pub dirt: SavedDirt,
    /// When it was last damaged, in seconds.
    pub harmed_at: Option<f64>,
    /// Those that are not as new.
    pub panes: Vec<SavedPane>,
    pub parts: Vec<(String, SavedPart)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedMotion {
    pub pose: Pose,
    pub velocity: [Real; 3],
    pub spin: [Real; 3],
}

impl From<&Motion> for SavedMotion {
    fn from(motion: &Motion) -> Self {
        let [velocity, spin] = [motion.velocity, motion.spin].map(Real::all);
        Self { pose: Pose(motion.pose), velocity, spin }
    }
}

impl SavedMotion {
    /// `center` is the point, in the thing's own space, whose velocity was saved: the origin of a
    /// part that came off, and the centre of mass of anything else.
    pub(crate) fn about(&self, center: Point3<f32>) -> Motion {
        let [velocity, spin] = [self.velocity, self.spin]
            .map(|it| Real::floats::<3, Vector3<f32>>(it).cap_magnitude(100.0 * MAX_SPEED));
        Motion { pose: self.pose.0, center_of_mass: self.pose.0 * center, velocity, spin }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedProp {
    pub id: BodyId,
    /// Its model and its profile.
    pub design: [String; 2],
    pub design_hash: u64,
    pub is_anchored: bool,
    pub home: Pose,
    pub motion: SavedMotion,
    pub damage: Real,
    /// In steps.
    pub bumped_at: Option<u64>,
    pub broken_at: Option<u64>,
    /// The pieces that are left, each with its index among the fragments.
    pub debris: Vec<(usize, SavedMotion)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SavedHit {
    point: [Real; 3],
    normal: [Real; 3],
    direction: [Real; 3],
    /// From 0, the lightest.
    power: usize,
    speed: Real,
    impulse: Real,
    velocity: [Real; 3],
}

impl From<Hit> for SavedHit {
    fn from(hit: Hit) -> Self {
        let [point, normal, direction, velocity] =
            [hit.point.coords, hit.normal, hit.direction, hit.velocity].map(Real::all);
        let [speed, impulse] = Real::all([hit.speed, hit.impulse]);
        Self { point, normal, direction, power: hit.power as usize, speed, impulse, velocity }
    }
}

impl From<SavedHit> for Hit {
    fn from(saved: SavedHit) -> Self {
        let [normal, direction, velocity] =
            [saved.normal, saved.direction, saved.velocity].map(Real::floats);
        let (point, power) =
            (Real::floats(saved.point), Power::ALL[saved.power.min(Power::ALL.len() - 1)].1);
        Self {
            point,
            normal,
            direction,
            power,
            speed: saved.speed.into(),
            impulse: saved.impulse.into(),
            velocity,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedWheel {
    pub lift: Real,
    pub steer: Real,
    pub roll: Real,
    pub roll_rate: Real,
    /// In kilonewtons.
    pub load: Real,
    /// Each kind of dirt's cover, then its rank.
    pub dirt: [[Real; 4]; 2],
}

/// The first and the last node of a lattice, and its resolution.
pub type SavedGrid = ([[Real; 3]; 2], [u32; 3]);

/// Packed nodes.
#[derive(Serialize, Deserialize)]
pub struct Marks {
    pub dents: ByteBuf,
    pub scratches: ByteBuf,
}

/// Packed nodes.
#[derive(Serialize, Deserialize)]
pub struct SavedDirt {
    pub cover: ByteBuf,
    pub ranks: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPane {
    pub name: String,
    /// Each one's middle and radius.
    pub cracks: Vec<[Real; 4]>,
    pub has_failed: bool,
    pub strain: Real,
}

#[derive(Serialize, Deserialize)]
pub enum SavedPart {
    Swinging {
        angle: Real,
        rate: Real,
        travel: Real,
        age: Real,
    },
    Held,
    /// With no `looks`, it has the body's.
    Detached {
        motion: SavedMotion,
        age: Real,
        looks: Option<(Marks, SavedDirt)>,
        /// That of its `looks`, unless it is the body's.
        #[serde(default)]
        lattice: Option<SavedGrid>,
    },
    Gone,
}

/// Something that the host did between two steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Drive(BodyId, Controls),
    Launch(BodyId, [f32; 3]),
    Hit { body: BodyId, origin: [f32; 3], direction: [f32; 3], speed: f32 },
    Scratch { body: BodyId, point: [f32; 3], along: [f32; 3] },
    Strike(BodyId, SavedHit),
    Repair(BodyId),
    Reset(BodyId),
    Remove(BodyId),
    Dirt(BodyId, DirtChange),
    Configure(Rules),
    View { eye: [Real; 3], target: [Real; 3], y_fov: Real },
}

/// The actions of a stretch of a recording, each with the number of steps before it.
#[derive(Default, Serialize, Deserialize)]
pub struct Stretch {
    pub actions: Vec<(u64, Action)>,
    pub until: u64,
}

/// The whole state at a moment of a recording, after that moment's actions.
#[derive(Serialize, Deserialize)]
pub struct Keyframe {
    pub steps: u64,
    pub state_hash: u64,
    /// Whether it does not follow from what came before.
    pub is_cut: bool,
    pub designs: DesignNames,
    /// A deflated save. Only that of a cut has a solver snapshot.
    pub save: ByteBuf,
}

/// A number that is known to be neither NaN nor absurd.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub struct Real(f32);

impl Real {
    const LIMIT: f32 = 1e9;

    pub fn new(value: f32) -> Self {
        Self(if value.is_nan() { 0.0 } else { value.clamp(-Self::LIMIT, Self::LIMIT) })
    }

    pub fn all<const N: usize>(values: impl Into<[f32; N]>) -> [Self; N] {
        values.into().map(Self::new)
    }

    pub fn floats<const N: usize, T: From<[f32; N]>>(values: [Self; N]) -> T {
        values.map(f32::from).into()
    }
}

impl From<Real> for f32 {
    fn from(real: Real) -> Self {
        real.0
    }
}

impl TryFrom<f32> for Real {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        (value.abs() <= Self::LIMIT).then_some(Self(value)).ok_or(format!("it holds {value:e}"))
    }
}

/// A position, then a unit quaternion with W last.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "[f32; 7]", into = "[f32; 7]")]
pub struct Pose(pub Isometry3<f32>);

impl From<Pose> for [f32; 7] {
    fn from(Pose(pose): Pose) -> Self {
        let (at, turn) = (pose.translation, pose.rotation);
        [at.x, at.y, at.z, turn.i, turn.j, turn.k, turn.w]
    }
}

impl TryFrom<[f32; 7]> for Pose {
    type Error = &'static str;

    fn try_from([x, y, z, i, j, k, w]: [f32; 7]) -> Result<Self, Self::Error> {
        let turn = UnitQuaternion::new_unchecked(Quaternion::new(w, i, j, k));
        let pose = Isometry3::from_parts([x, y, z].into(), turn);
        // A body can be driven beyond where one may be spawned.
        let is_sane = pose.translation.vector.norm() <= 100.0 * MAX_DISTANCE
            && (turn.coords.norm() - 1.0).abs() < 0.01;
        is_sane.then_some(Self(pose)).ok_or("it holds an impossible pose")
    }
}
