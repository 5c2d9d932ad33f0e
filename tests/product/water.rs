//! The water material, through the console and through files.

use image::{DynamicImage, GrayImage, Luma, RgbImage, RgbaImage};
use serde_json::Value;

use crate::support::{Sandbox, Session};

const ABOVE: &str = "camera 5 2.5 -6 14 -0.5 -16";
const BELOW: &str = "camera 10 -2.5 -26 15 -1.5 -19";
const LIGHT: [&str; 6] = [
    "--size=128x72",
    "--set=r.MSAA=1",
    "--set=r.Shadow.Cascades=0",
    "--set=r.AmbientOcclusion.Directions=0",
    "--set=r.Water.PlanarReflections=1",
    "--set=r.Water.ShaftSteps=8",
];

/// For each parameter, another value, and what must be run for it to show. Those of depth of
/// field and motion blur are checked by number among the renderer's tests.
const CHANGES: &[(&str, &[(&str, &str)])] = &[
    (
        ABOVE,
        &[
            ("FieldSpacerInteraction", "off"),
            ("AdditionalDetails", "off"),
            ("Caustics", "off"),
            ("CausticsDistortion", "off"),
            ("ShowPivot", "on"),
            ("Foam", "three.png"),
            ("NormalDetail", "three.png"),
            ("DepthLUT", "four.png"),
            ("Caustic", "one.png"),
            ("LUTDepth", "3"),
            ("WavesRadius", "0.3"),
            ("Detail0UVTransform", "1 1 0 0"),
            ("Detail0Intensity", "1"),
            ("Detail1UVTransform", "1 1 0 0"),
            ("Detail1Intensity", "1"),
            ("Detail2UVTransform", "1 1 0 0"),
            ("Detail2Intensity", "1"),
            ("Detail3UVTransform", "0.2 0.2 0 0"),
            ("Detail3Intensity", "1"),
            ("Detail4UVTransform", "1 1 0 0"),
            ("Detail4Intensity", "1"),
            ("ShorelineIntensity", "4"),
            ("Color", "#ff8000"),
            ("AmbientIntensity", "4"),
            ("IntensityThroughWaves", "9"),
            ("IntensityAroundFoam", "9"),
            ("DiffuseIntensity", "4"),
            ("MaterialMask", "2"),
            ("ReflectionRoughness", "0.5"),
            ("ReflectionOcclusion", "1"),
            ("ReflectionOcclusionSlope", "0.6"),
            ("RefractionScale", "5"),
            ("DiffuseDistortion", "5"),
            ("SoftIntersection", "3"),
            ("UVTransform", "0.1 0.1 0 0"),
            ("DistanceFade", "0.1"),
            ("AnimationSpeed", "2"),
            ("Brightness", "4"),
            ("PlanarReflection", "on"),
        ],
    ),
    (
        "material water ShorelineIntensity 1.5; camera 5 2.5 -6 6 -0.5 -10",
        &[
            ("Patch0UVSize", "9"),
            ("Patch0UVSpeed", "3"),
            ("Patch1UVSize", "9"),
            ("Patch1UVSpeed", "3"),
        ],
    ),
    (
        "material water PlanarReflection on; camera 5 2.5 -6 14 -0.5 -16",
        &[("MapSize", "QuartHeight"), ("PivotOffset", "1"), ("PivotRotation", "5 0 0")],
    ),
    (
        BELOW,
        &[
            ("Depth", "1"),
            ("FogTransparency", "5"),
            ("FogLightingDepth", "3"),
            ("LightingOffset", "-8"),
            ("FogColor", "0.5 0 0"),
            ("FogEnvironmentLighting", "9"),
            ("FogSunLighting", "0.1"),
            ("ShaftsIntensity", "9"),
        ],
    ),
];

fn save_textures(sandbox: &Sandbox) {
    let stripes = GrayImage::from_fn(8, 16, |x, _| Luma([30 * x as u8]));
    let images: [(&str, DynamicImage); 3] = [
        ("one.png", stripes.into()),
        ("three.png", RgbImage::from_pixel(4, 4, [220, 60, 255].into()).into()),
        ("four.png", RgbaImage::from_pixel(4, 1, [255, 0, 0, 0].into()).into()),
    ];
    images.iter().for_each(|(name, image)| image.save(sandbox.path(name)).unwrap());
}

fn value(session: &mut Session, parameter: &str) -> Value {
    session.ok(&format!("material water {parameter}"))["value"].clone()
}

#[test]
fn every_parameter_changes_the_picture_and_can_be_put_back() {
    let sandbox = Sandbox::new();
    save_textures(&sandbox);
    let mut session = sandbox.headless(&[&["water"], &LIGHT[..]].concat());
    session.run(&["remove 1", "remove 2", "step 12"]);
    let mut unseen = Vec::new();
    for (setup, changes) in CHANGES {
        session.run(&setup.split("; ").collect::<Vec<_>>());
        let before = session.screenshot();
        for (parameter, other) in *changes {
            let original = value(&mut session, parameter);
            session.ok(&format!("material water {parameter} {other}"));
            if session.screenshot().changed(&before, 2) <= 0.0005 {
                unseen.push(parameter);
            }
            session.ok(&format!("material water {parameter} {original}"));
        }
        assert_eq!(session.screenshot().changed(&before, 0), 0.0);
    }
    assert!(unseen.is_empty(), "these show no change: {unseen:?}");
    let listed = session.ok("material water")["parameters"].as_object().unwrap().len();
    let tried: usize = CHANGES.iter().map(|(_, changes)| changes.len()).sum();
    assert_eq!(listed, tried + ["DeferredBuffers", "DOF", "MotionBlur"].len());
    session.finish();
}

#[test]
fn a_material_file_reloads_and_a_bad_one_names_its_field_and_changes_nothing() {
    let sandbox = Sandbox::new();
    save_textures(&sandbox);
    sandbox.write("pond.toml", "type = 'water'\nwaves_radius = 0\n");
    sandbox.write("scene.toml", "[camera]\nposition = [0, 5, 3]\n[ground]\n[[pool]]\ncenter = [0, 0]\nsize = [9, 9]\nwater.file = 'pond.toml'\n");
    let mut session = sandbox.headless(&[&["scene.toml"], &LIGHT[..]].concat());
    let blue = session.screenshot().mean();
    session.save("pond.toml", "\u{feff}Type = 'Water'\r\n\r\nDepthLUT = 'four.png'\r\n");
    let red = session.screenshot();
    assert!(blue[2] > blue[0] && red.mean()[0] > red.mean()[2]);

    for (line, words) in [
        ("Foam = 'gone.png'", "Foam: gone.png: cannot be read"),
        ("depth_lut = 'three.png'", "DepthLUT: three.png: it has 3 channels, but needs 4"),
        ("WavesRadius = 7", "WavesRadius takes a number from 0 to 2"),
        ("Caustics = 'maybe'", "Caustics takes true or false"),
        ("MapSize = 300", "MapSize takes one of 128, "),
    ] {
        let error = session.save_broken("pond.toml", format!("type = 'water'\n{line}\n"));
        assert!(error.contains(&format!("pond.toml:2: {words}")), "{error}");
    }
    assert!(session.error("material water FogTransparency nan").contains("FogTransparency"));
    assert_eq!(session.screenshot().changed(&red, 0), 0.0);
    session.finish();
}
