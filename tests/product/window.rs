//! The real window under Xvfb, worked with a keyboard and a mouse.

use crate::support::{Display, GREEN, Picture, Sandbox, cube_document, shared, wait_for};

const SIZE: [u32; 2] = [560, 360];
/// Nothing over the picture, and few enough frames to leave the processor to other tests.
const PLAIN: [&str; 8] = [
    "empty",
    "--size=560x360",
    "--set=ui.Help=0",
    "--set=ui.Notices=0",
    "--set=t.MaxFPS=10",
    "--set=r.Shadow.MapSize=512",
    "--set=r.MSAA=1",
    "--set=r.AmbientOcclusion.Directions=0",
];

fn open<'a>(sandbox: &'a Sandbox, layout: &str, script: &str) -> Display<'a> {
    let script = format!("{script}; screenshot first.png");
    Display::open(sandbox, layout, &[&PLAIN[..], &["--exec", &script]].concat())
}

/// Waits until the window shows just what a `screenshot` drew offscreen.
#[track_caller]
fn wait_for_match(display: &Display, expected: &Picture) {
    display.wait_for("the picture", expected.size(), |screen| screen.changed(expected, 1) == 0.0);
}

/// Types a line and a `screenshot` into the closed console, and closes it again.
fn type_and_capture(display: &Display, sandbox: &Sandbox, line: &str) -> Picture {
    std::fs::remove_file(sandbox.path("typed.png")).ok();
    display.toggle_console();
    display.enter(&format!("{line}; screenshot typed.png"));
    display.toggle_console();
    Picture(wait_for(line, || image::open(sandbox.path("typed.png")).ok()).into_rgb8())
}

fn quit(display: Display) {
    display.toggle_console();
    display.enter("quit");
    display.finish();
}

#[test]
fn the_console_opens_takes_commands_and_survives_resizing() {
    let sandbox = Sandbox::new();
    let display = open(&sandbox, "us", "spawn car");
    let first = sandbox.picture("first.png");
    wait_for_match(&display, &first);

    display.toggle_console();
    let (top, bottom) = ([0.0, 0.0, 1.0, 0.3], [0.0, 0.7, 1.0, 1.0]);
    let screen = display.wait_for("the console", SIZE, |it| it.crop(top).mean()[2] < 60.0);
    assert_eq!(screen.crop(bottom).changed(&first.crop(bottom), 1), 0.0);
    display.xdotool(&["type", "r.expos"]);
    display.xdotool(&["key", "Tab"]);
    display.enter("0.25");
    display.wait_for("a dim picture", SIZE, |it| {
        it.crop(bottom).mean()[1] < 0.7 * first.crop(bottom).mean()[1]
    });
    display.xdotool(&["key", "Escape"]);

    for (size, line) in
        [([700, 300], "unset r.Exposure"), ([333, 411], "r.Window.Srgb 1; r.VSync off")]
    {
        display.resize([1, 1]);
        display.resize(size);
        let expected = type_and_capture(&display, &sandbox, line);
        assert_eq!(expected.size(), size);
        wait_for_match(&display, &expected);
    }
    quit(display);
    assert!(sandbox.read("state/crumple/history").starts_with("r.Exposure 0.25\n"));
}

#[test]
fn the_console_works_on_a_german_keyboard_and_recalls_earlier_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("state/crumple/history", "echo needle in a haystack\necho second\necho newest\n");
    let display = open(&sandbox, "de", "echo");
    // Its key is a dead circumflex here, which must not turn the e into an ê.
    display.toggle_console();
    display.enter("echo größe");
    display.xdotool(&["key", "Up", "Up", "Up", "Return", "ctrl+r"]);
    display.enter("NEEDLE");
    display.xdotool(&["key", "Return"]);
    display.xdotool(&["type", "echo twice;"]);
    display.xdotool(&["key", "ctrl+a", "ctrl+c", "End", "ctrl+v", "Return"]);
    display.toggle_console();
    quit(display);
    let log = sandbox.read("stderr.log");
    assert!(log.ends_with("größe\nsecond\nneedle in a haystack\ntwice\ntwice\n"), "{log}");
}

fn click_to_dent(file: &str) {
    let sandbox = Sandbox::new();
    let display = open(&sandbox, "us", &format!("spawn \"{file}\"; camera 4 1.2 0 0 0.55 0"));
    let new = sandbox.picture("first.png");
    wait_for_match(&display, &new);

    display.xdotool(&["mousemove", "280", "180", "click", "1"]);
    let door = [0.35, 0.35, 0.65, 0.65];
    let dented =
        display.wait_for("a dent", SIZE, |it| it.crop(door).changed(&new.crop(door), 8) > 0.1);
    let nose = [0.0, 0.0, 0.1, 1.0];
    assert!(dented.crop(nose).changed(&new.crop(nose), 8) < 0.01, "the dent is under the pointer");

    display.xdotool(&["key", "2"]);
    display.wait_for("mud", SIZE, |it| it.crop(nose).changed(&new.crop(nose), 8) > 0.02);
    display.xdotool(&["key", "5", "6"]);
    wait_for_match(&display, &new);
    quit(display);
}

#[test]
fn a_click_dents_the_built_in_car_and_keys_restore_it() {
    click_to_dent("car");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn a_click_dents_the_concept_car_and_keys_restore_it() {
    click_to_dent(&shared("models/vehicles/car_concept.glb"));
}

#[test]
fn the_camera_orbits_zooms_and_flies_round_a_dropped_model() {
    let sandbox = Sandbox::new();
    sandbox.write("my cube.gltf", cube_document(&sandbox, GREEN).to_string());
    let display = open(&sandbox, "us", "cam.FlySpeed 2");
    display.drop_file(&sandbox.path("my cube.gltf"));
    let mut screen = display.wait_for("the cube", SIZE, |it| it.share_of(GREEN) > 0.05);

    let size = screen.share_of(GREEN);
    display.xdotool(&["mousemove", "100", "100", "click", "--repeat", "6", "5"]);
    screen = display.wait_for("zooming out", SIZE, |it| it.share_of(GREEN) < 0.5 * size);

    display.xdotool(&["mousedown", "1", "mousemove", "100", "330"]);
    let sky = [0.0, 0.0, 1.0, 0.1];
    screen =
        display.wait_for("orbiting", SIZE, |it| it.crop(sky).changed(&screen.crop(sky), 8) > 0.9);
    display.xdotool(&["mouseup", "1"]);
    assert!(
        screen.crop([0.48, 0.48, 0.52, 0.52]).share_of(GREEN) == 1.0,
        "the pivot stays in the middle"
    );

    display.xdotool(&["keydown", "d"]);
    display
        .wait_for("flying right", SIZE, |it| it.crop([0.5, 0.0, 1.0, 1.0]).share_of(GREEN) == 0.0);
    display.xdotool(&["keyup", "d"]);
    quit(display);
}

#[test]
fn a_saved_shader_shows_and_a_broken_one_stays_on_screen() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "game"]).success();
    let name = "game/shaders/post/tonemap.comp";
    let original = sandbox.read(name);
    let display = Display::open(
        &sandbox,
        "us",
        &[&PLAIN[..], &["--project=game", "--exec=screenshot first.png"]].concat(),
    );
    let first = sandbox.picture("first.png");
    wait_for_match(&display, &first);

    sandbox.write(name, format!("{original}\nnonsense\n"));
    let (corner, bottom) = ([0.03, 0.05, 0.3, 0.12], [0.0, 0.7, 1.0, 1.0]);
    let screen = display.wait_for("the error", SIZE, |it| it.crop(corner).mean()[2] < 110.0);
    assert_eq!(screen.crop(bottom).changed(&first.crop(bottom), 1), 0.0);

    let green = "layout(rgba8) writeonly uniform image2D display;\nlayout(local_size_x = 8, local_size_y = 8) in;\n\
                 void main() { imageStore(display, ivec2(gl_GlobalInvocationID.xy), vec4(0, 1, 0, 1)); }\n";
    sandbox.write(name, green);
    display.wait_for("a green picture with no error on it", SIZE, |it| it.share_of(GREEN) == 1.0);
    quit(display);
}

#[test]
fn dragging_a_gradient_s_stop_changes_the_picture_and_saves() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, GREEN).to_string());
    let stops = "[{ at = 0.99, color = [0, 0, 0] }, { at = 0, color = [0, 0, 0] }, { at = 1, color = [1, 1, 1] }]";
    sandbox.write("g.toml", format!("# Mine\n[[row]]\nstops = {stops}\n"));
    let material = "materials.skin = { type = 'base', Atlas = 'g.toml', bUseSpecular = false }";
    sandbox.write(
        "a.toml",
        format!("[camera]\nposition = [0, 0, 1.5]\n[[model]]\nfile = 'cube.gltf'\n{material}"),
    );
    let display = open(&sandbox, "us", "echo");
    display.toggle_console();
    display.enter("open a.toml");
    display.toggle_console();
    display.xdotool(&["key", "F4"]);
    let bottom = [0.0, 0.8, 1.0, 1.0];
    display.wait_for("a black wall", SIZE, |it| it.crop(bottom).mean()[1] < 5.0);
    display.wait_for("the editor", SIZE, |it| it.crop([0.0, 0.0, 0.7, 0.5]).mean()[1] > 10.0);
    // The white stop, from the right end of the bar to its middle.
    display.xdotool(&[
        "mousemove",
        "390",
        "128",
        "mousedown",
        "1",
        "mousemove",
        "300",
        "128",
        "mousemove",
        "250",
        "128",
    ]);
    display.wait_for("a lit wall", SIZE, |it| it.crop(bottom).mean()[1] > 100.0);
    display.xdotool(&["mouseup", "1", "mousemove", "212", "72", "click", "1"]);
    let saved =
        wait_for("the file", || Some(sandbox.read("g.toml")).filter(|it| !it.contains(stops)));
    assert!(saved.starts_with("# Mine\n") && saved.contains("at = 0.6"), "{saved}");
    quit(display);
}

#[test]
fn a_drag_on_a_car_sprays_washes_and_scratches_it() {
    let sandbox = Sandbox::new();
    let display = open(&sandbox, "us", "spawn car; camera 4 1.2 0 0 0.55 0; tool.Radius 0.6");
    let (new, door) = (sandbox.picture("first.png"), [0.4, 0.4, 0.6, 0.6]);
    wait_for_match(&display, &new);
    for (key, what, is_marked) in
        [("9", "mud", true), ("0", "a clean door", false), ("8", "scratches", true)]
    {
        display.xdotool(&["key", key, "mousemove", "270", "190", "mousedown", "1"]);
        let side = std::cell::Cell::new(false);
        let screen = display.wait_for(what, SIZE, |it| {
            display.xdotool(&[
                "mousemove",
                if side.replace(!side.get()) { "260" } else { "300" },
                "190",
            ]);
            (it.crop(door).changed(&new.crop(door), 8) > 0.05) == is_marked
        });
        display.xdotool(&["mouseup", "1"]);
        let horizon = [0.0, 0.0, 1.0, 0.15];
        assert_eq!(screen.crop(horizon).changed(&new.crop(horizon), 1), 0.0, "the camera stays");
    }
    quit(display);
}

#[test]
fn the_inspector_moves_and_repaints_a_clicked_car_and_saves_it() {
    const WIDE: [u32; 2] = [900, 400];
    let sandbox = Sandbox::new();
    let scene = "camera = { position = [7, 3, 0] }\n[[vehicle]]\nfile = 'car'\nposition = [0, 0, 0] # mine\n";
    sandbox.write("a.toml", scene);
    let arguments = [&["a.toml", "--size=900x400", "--exec=screenshot first.png"], &PLAIN[2..]];
    let display = Display::open(&sandbox, "us", &arguments.concat());
    let first = sandbox.picture("first.png");
    wait_for_match(&display, &first);

    display.xdotool(&["key", "i", "mousemove", "450", "165", "click", "1"]);
    let handle = [0.497, 0.495, 0.503, 0.505];
    display.wait_for("the middle handle", WIDE, |it| it.crop(handle).mean()[1] > 215.0);
    display.xdotool(&[
        "mousemove",
        "450",
        "200",
        "mousedown",
        "1",
        "mousemove",
        "420",
        "200",
        "mousemove",
        "300",
        "200",
    ]);
    let left = [0.1, 0.3, 0.3, 0.6];
    display
        .wait_for("the car to move", WIDE, |it| it.crop(left).changed(&first.crop(left), 30) > 0.2);
    // The right end of the slider for Roughness, and then Save.
    display.xdotool(&[
        "mouseup",
        "1",
        "mousemove",
        "776",
        "347",
        "click",
        "1",
        "mousemove",
        "562",
        "49",
        "click",
        "1",
    ]);
    let saved = wait_for("the file", || Some(sandbox.read("a.toml")).filter(|it| it != scene));
    assert!(
        saved.contains(", 2.") && saved.contains("] # mine\nmaterials.paint.Roughness = 1\n"),
        "{saved}"
    );
    quit(display);
    assert!(!sandbox.read("stderr.log").contains("dented"));
}

#[test]
fn a_tour_plays_until_a_key_is_pressed() {
    let sandbox = Sandbox::new();
    let skyward = "[[shot]]\nfrom = [0, 1, 0]\nto = [0, 1, 1]\ntarget = [0, 99, 9]\nseconds = 5\n";
    sandbox.write(
        "tour.toml",
        format!("[camera]\nposition = [0, 5, 1]\n[sky]\ncolor = [0, 0, 1]\n[ground]\n{skyward}"),
    );
    let display = Display::open(&sandbox, "us", &[&["tour.toml"], &PLAIN[1..]].concat());
    display.wait_for("the sky", SIZE, |it| it.share_of(crate::support::BLUE) > 0.5);
    display.xdotool(&["key", "x"]);
    display.wait_for("the ground", SIZE, |it| it.share_of(crate::support::BLUE) == 0.0);
    quit(display);
}

#[test]
fn the_window_survives_rough_handling_and_saves_the_world_when_its_surface_is_lost() {
    let sandbox = Sandbox::new();
    let display = open(
        &sandbox,
        "us",
        "spawn car; fault swapchain; bind f8 fault zero; bind f9 fault surface",
    );
    for round in 1..40_u32 {
        display.resize([round * 7919 % 600 + 1, round * round * 31 % 400 + 1]);
        if round % 13 == 0 {
            display.blink();
            display.xdotool(&["key", "F8"]);
        }
    }
    display.resize(SIZE);
    wait_for_match(&display, &sandbox.picture("first.png"));
    // X11 has no window of zero size, so the surface is made to report one.
    display.xdotool(&["key", "F8", "2"]);
    display.wait_for("mud", SIZE, |it| it.changed(&sandbox.picture("first.png"), 8) > 0.005);
    display.xdotool(&["key", "F9"]);
    assert_eq!(display.status(), Some(1));
    let log = sandbox.read("stderr.log");
    assert!(log.contains("SURFACE_LOST") && log.matches("error").count() == 1, "{log}");
    assert!(sandbox.path("state/crumple/rescued.save").exists());
}
