//! What each kind of look is given, and may give back.

/// What a user's GLSL function stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LookKind {
    /// The dirt on a body.
    BodyDirt,
    /// The dirt on a wheel.
    WheelDirt,
    /// The cracks in glass.
    Glass,
    /// The surface of the materials that name it.
    Surface,
}

/// A type and a name.
pub(super) type Pin = (&'static str, &'static str);

/// The members of a struct in `looks/*.glsl` or `damage/glass.glsl`, in order.
pub(super) struct Pins {
    pub name: &'static str,
    /// These are inputs too.
    pub outputs: &'static [Pin],
    pub inputs: &'static [Pin],
    pub required: &'static str,
}

const COLOR: Pin = ("vec3", "BaseColor");
const ROUGHNESS: Pin = ("float", "Roughness");
const METALLIC: Pin = ("float", "Metallic");
const NORMAL: Pin = ("vec3", "Normal");
const OPACITY: Pin = ("float", "Opacity");
const POSITION: Pin = ("vec3", "Position");

pub(super) const DIRT: Pins = Pins {
    name: "DirtPins",
    outputs: &[COLOR, ROUGHNESS, METALLIC, NORMAL],
    inputs: &[
        ("float", "Dust"),
        ("float", "Mud"),
        ("float", "Snow"),
        ("float", "Wet"),
        ("vec4", "Order"),
        POSITION,
        ("float", "Height"),
    ],
    required: COLOR.1,
};

pub(super) const GLASS: Pins = Pins {
    name: "GlassPins",
    outputs: &[COLOR, ROUGHNESS, OPACITY, NORMAL],
    inputs: &[
        ("float", "Cracks"),
        ("float", "Frost"),
        ("float", "Crazed"),
        ("float", "Missing"),
        ("vec2", "ImpactOffset"),
        ("float", "ImpactRadius"),
        ("float", "EdgeDistance"),
        POSITION,
    ],
    required: OPACITY.1,
};

pub(super) const SURFACE: Pins = Pins {
    name: "SurfacePins",
    outputs: &[COLOR, ROUGHNESS, METALLIC, NORMAL, ("vec3", "Emissive"), OPACITY],
    inputs: &[POSITION, ("vec2", "UV"), ("vec3", "ToEye"), ("float", "Time")],
    required: COLOR.1,
};

impl LookKind {
    pub(super) fn pins(self) -> &'static Pins {
        match self {
            Self::BodyDirt | Self::WheelDirt => &DIRT,
            Self::Glass => &GLASS,
            Self::Surface => &SURFACE,
        }
    }

    /// The function that the built-in shaders call.
    pub(super) fn function(self) -> &'static str {
        ["body_dirt_look", "wheel_dirt_look", "glass_look", "surface_look"][self as usize]
    }
}

impl Pins {
    pub fn all(&self) -> impl Iterator<Item = &Pin> {
        self.outputs.iter().chain(self.inputs)
    }

    pub fn declaration(&self) -> String {
        let members: String = self.all().map(|(kind, name)| format!(" {kind} {name};")).collect();
        format!("struct {} {{{members} }};\n", self.name)
    }
}

pub(super) fn listed<'a>(pins: impl IntoIterator<Item = &'a Pin>) -> String {
    pins.into_iter().map(|(kind, name)| format!("{kind} {name}")).collect::<Vec<_>>().join(", ")
}
