//! `crumple bench` reports what the Bevy peer reports, whatever the user's settings.

use serde_json::json;

use crate::support::{GREEN, Sandbox, cube_document};

/// Two lit cubes named as the peer's scenes name their cars.
fn write_traffic(sandbox: &Sandbox) {
    let mut document = cube_document(sandbox, GREEN);
    document["materials"][0]["extensions"] = json!({});
    document["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = json!(0);
    document["scenes"][0]["nodes"] = json!([0, 1, 2]);
    document["cameras"] = json!([{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 20}}]);
    document["nodes"] = json!([
        {"name": "car_0", "mesh": 0, "translation": [-1.8, 0, 0]},
        {"name": "car_1", "mesh": 0, "translation": [1.8, 0, 0]},
        {"camera": 0, "translation": [0, 0, 10]},
    ]);
    sandbox.write("traffic.gltf", document.to_string());
}

#[test]
fn the_report_has_the_peer_s_fields_and_settings() {
    let sandbox = Sandbox::new();
    write_traffic(&sandbox);
    sandbox.write("config/crumple/settings.cfg", "r.MSAA 1\nr.Shadow.MapSize 256\n");
    let arguments = ["bench", "traffic.gltf", "--frames=5", "--warmup=2", "--png=last.png"];
    let report = sandbox
        .draw(&[&arguments[..], &["--set", "r.ScreenPercentage=50"]].concat())
        .success()
        .json();

    let exact = json!({
        "size": "320x180", "render_size": "160x90", "msaa": 4, "shadow_cascades": 4, "shadow_map_size": 2048,
        "frames": 5, "warmup": 2, "incomplete_frames": 0, "mesh_instances": 2, "animation_time_s": 0.0,
    });
    for (name, value) in exact.as_object().unwrap() {
        assert_eq!(&report[name], value, "{name}");
    }
    for name in ["renderer", "device", "driver", "tuning", "draws", "tonemap"] {
        assert!(report[name].is_string(), "{name}");
    }
    for name in [
        "mean_ms",
        "median_ms",
        "p99_ms",
        "first_frame_ms",
        "peak_rss_mib",
        "gpu_ms",
        "triangles",
        "gpu_bytes",
    ] {
        assert!(report[name].as_f64().unwrap() > 0.0, "{name}");
    }
    let passes: f64 =
        report["gpu_passes_ms"].as_object().unwrap().values().filter_map(|it| it.as_f64()).sum();
    assert!((passes - report["gpu_ms"].as_f64().unwrap()).abs() < 0.1, "{report}");

    // The peer's (0.35, 0.5, 0.75), less the 0.04 that PBR Neutral takes away, in sRGB.
    let background = sandbox.picture("last.png").crop([0.0, 0.0, 1.0, 0.1]).mean();
    assert!(
        background.iter().zip([151.0, 181.0, 219.0]).all(|(a, b)| (a - b).abs() < 1.5),
        "{background:?}"
    );
}

#[test]
fn damaged_wrecks_each_car_differently() {
    let sandbox = Sandbox::new();
    write_traffic(&sandbox);
    let cars = |extra: &[&str]| {
        let arguments =
            ["bench", "traffic.gltf", "--frames=1", "--warmup=0", "--png=a.png", "--size=288x160"];
        sandbox.draw(&[&arguments, extra].concat()).success();
        [[0.0, 0.0, 0.5, 1.0], [0.5, 0.0, 1.0, 1.0]].map(|half| sandbox.picture("a.png").crop(half))
    };
    let (whole, wrecked) = (cars(&[]), cars(&["--damaged"]));
    assert!(whole[0].changed(&whole[1], 8) < 0.02);
    assert!(wrecked[0].changed(&whole[0], 8) > 0.05 && wrecked[1].changed(&whole[1], 8) > 0.05);
    assert!(wrecked[0].changed(&wrecked[1], 2) > 0.05);

    sandbox.draw(&["bench", "empty", "--damaged"]).failure(1, "car_");
}

#[test]
fn the_effects_benchmark_does_the_work_that_it_is_asked_for() {
    let arguments = ["bench-effects", "--particles=300", "--splinters=40", "--size=16x9"];
    let report = Sandbox::new().draw(&arguments).success().json();
    let counts = [("particles", "alive"), ("particles", "drawn"), ("splinters", "drawn")];
    assert_eq!(
        counts.map(|(part, count)| report[part][count].clone()),
        [300, 0, 40].map(|it| json!(it))
    );
    assert!(report["fracture"]["pieces"].as_u64() > Some(4), "{report}");
}
