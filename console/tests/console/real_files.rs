//! Files from real Unreal and Source projects, against their model-labelled values.

use std::path::PathBuf;

use crumple_console::{ConfigFiles, Host, quote};

use crate::Game;

fn shared(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CRUMPLE_SHARED").unwrap()).join("profiles").join(name)
}

fn game_with(file: &str) -> Game {
    let mut game = Game::new();
    game.load_config(ConfigFiles { profiles: vec![shared(file)], ..ConfigFiles::default() }, None)
        .unwrap();
    assert_eq!(game.console.config_errors(), [""; 0]);
    game
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn device_profiles_give_their_values() {
    for (file, profile, cvar, value) in [
        ("handgameplay", "Meta_Quest_3S", "r.Mobile.AdrenoOcclusionMode", "1"),
        ("handgameplay", "Meta_Quest_3", "r.Oculus.DynamicResolution.PixelDensityMax", "1.2"),
        ("handgameplay", "Meta_Quest_Pro", "fx.allowgpusorting", "1"),
        ("gdkexample", "Linux", "r.Streaming.PoolSize", "2000"),
        ("gdkexample", "HoloLens", "r.SceneColorFormat", "2"),
        ("retroshaders", "iPad7", "r.EarlyZPass", "3"),
        ("retroshaders", "Android_Adreno5xx_No_Vulkan", "r.ShadowQuality", "2"),
        (
            "retroshaders",
            "iPhoneXSMax",
            "r.CustomUnsafeZones",
            "(L:free[0,-15][896,15]);(P:fixed[104,0][206,30])",
        ),
    ] {
        let mut game = game_with(&format!("{file}.DeviceProfiles.ini"));
        assert_eq!(game.ok(&format!("profile {profile}"))["warnings"].as_array().unwrap().len(), 1);
        assert_eq!(game.ok(cvar)["value"], value, "{profile}");
    }
    let warning = |file, profile| game_with(file).ok(profile)["warnings"].to_string();
    assert!(
        warning("handgameplay.DeviceProfiles.ini", "profile Meta_Quest_3")
            .contains("Oculus_Quest is in no file")
    );
    assert!(
        warning("retroshaders.DeviceProfiles.ini", "profile Lumin_Desktop")
            .contains("r.DepthOfFieldQuality twice")
    );
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn quality_levels_give_their_values() {
    let mut game = game_with("brickgame.Scalability.ini");
    assert_eq!(game.ok("sg.ShadowQuality 3; r.Shadow.CSM.TransitionScale")["value"], "1.0");
    assert_eq!(game.ok("sg.ShadowQuality 1; r.ShadowQuality")["value"], "2");
    let mut game = game_with("bomber.Scalability.ini");
    assert_eq!(game.ok("sg.PostProcessQuality 0; r.ScreenPercentage")["source"], "Console");
    assert!(game.ok("sg.ShadowQuality ?")["help"].as_str().unwrap().ends_with("Sets nothing."));
    let mut game = game_with("tartarus.Scalability.ini");
    assert_eq!(game.ok("sg.TextureQuality 3; r.Streaming.PoolSize")["value"], "1600");
    assert_eq!(
        game.ok("sg.GlobalIlluminationQuality 2; r.Lumen.DiffuseIndirect.Allow")["value"],
        "0"
    );
    game.ok("sg.GlobalIlluminationQuality 3");
    game.fails("r.Lumen.DiffuseIndirect.Allow", "no command or cvar");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn source_configs_give_their_values() {
    for (file, expected) in [
        (
            "stability.autoexec.cfg",
            [
                ("zoom_sensitivity_ratio", "0.818933027098955175"),
                ("cl_crosshaircolor_g", "70"),
                ("bind \\", "messagemode2"),
            ],
        ),
        (
            "mastercomfig-very-low.cfg",
            [
                ("mat_viewportscale", ".71"),
                ("tf_dingalingaling_repeat_delay", ".3"),
                ("fov_desired", "75"),
            ],
        ),
    ] {
        let mut game = Game::new();
        let reply = game.ok(&format!("exec {}", quote(shared(file).to_str().unwrap())));
        assert_eq!(reply["warnings"].as_array().unwrap().len(), 1);
        expected.iter().for_each(|(query, value)| assert_eq!(game.ok(query)["value"], *value));
        game.fails("lod", "no command or cvar");
    }
}
