"""Crumple beside Bevy: the same files and settings, one renderer after the other."""

import json
import statistics
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path

from .harness import SCENES, Bench, BenchError, Result, run_json, scene_name, table

TUNINGS = ("forward", "prepass", "occlusion", "occlusion-all")
VARIANTS = {"clean": [], "damaged": ["--damaged"], "no LODs": ["--set=r.LOD.ErrorPixels=0"]}
PEER_SHADOWS = {"shadow_cascades": 4, "shadow_map_size": 2048}
HEADING = ["Scene", "Bevy", *(f"Crumple, {variant}" for variant in VARIANTS), "FLIP of LODs"]
WARM_STARTS = 3


def picture(scene: Path, variant: str) -> Path:
    return scene.with_name(f"{scene.stem}-{variant.replace(' ', '-')}.png")


def fastest_bevy(bench: Bench, scene: Path) -> Result:
    png = picture(scene, "bevy")
    runs = [bench.bevy(scene, "--tuning", name, "--png", png) for name in bench.args.tuning]
    complete = [run for run in runs if run["incomplete_frames"] == 0]
    if not complete:
        raise BenchError(f"Bevy was still compiling pipelines while {scene.name} was timed")
    return min(complete, key=lambda run: run["mean_ms"])


def compare(bench: Bench, name: str, scene: Path) -> list[str]:
    """Mean frame times, each of Crumple's with its ratio to Bevy's clean frame."""
    peer = fastest_bevy(bench, scene)
    cells = [name, f"{peer['mean_ms']:.1f} ms ({peer['tuning']})"]
    expected = {"device": peer["device"], "render_size": peer["size"], "msaa": peer["msaa"]}
    for variant, options in VARIANTS.items():
        ours = bench.ours(scene, *options, "--png", picture(scene, variant))
        for key, value in (expected | PEER_SHADOWS).items():
            if ours[key] != value:
                raise BenchError(f"Crumple's {key} is {ours[key]}, but Bevy's is {value}")
        cells.append(f"{ours['mean_ms']:.2f} ms, **{peer['mean_ms'] / ours['mean_ms']:.1f}x**")
    pictures = [picture(scene, variant) for variant in ("no LODs", "clean")]
    return [*cells, f"{run_json([bench.crumple, 'compare', *pictures])['mean_flip']:.3f}"]


def five_scenes(bench: Bench) -> str:
    return table(HEADING, (compare(bench, scene_name(*it), bench.scene(*it)) for it in SCENES))


def zoomed(scene: Path, factor: float) -> Path:
    """A copy of a binary glTF file with a narrower field of view."""
    data = scene.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document, rest = json.loads(data[20 : 20 + length]), data[20 + length :]
    for camera in document["cameras"]:
        camera["perspective"]["yfov"] /= factor
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON")
    copy = scene.with_stem(f"{scene.stem}-zoomed")
    copy.write_bytes(header + text + rest)
    return copy


def other_scenes(bench: Bench) -> str:
    scenes = {
        scene_name("car_concept", 64) + ", seed 7": bench.scene("car_concept", 64, seed=7),
        scene_name("milk_truck", 400) + ", seed 3": bench.scene("milk_truck", 400, seed=3),
        scene_name("car_concept", 1) + ", zoomed 3x": zoomed(bench.scene("car_concept", 1), 3),
    }
    return table(HEADING, (compare(bench, *it) for it in scenes.items()))


def start(launch: Callable[..., Result], scene: Path, *options: str) -> list[float]:
    """The first frame with empty caches, then with warm ones, and the peak memory."""
    with tempfile.TemporaryDirectory() as caches:
        # The drivers' caches follow these, as Crumple's own do.
        names = ("XDG_CACHE_HOME", "__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR")
        environment = dict.fromkeys(names, caches)
        cold, *warm = (
            launch(scene, *options, frames=1, environment=environment)
            for _ in range(1 + WARM_STARTS)
        )
    keys = ("first_frame_ms", "peak_rss_mib")
    return [cold["first_frame_ms"], *(statistics.median(run[key] for run in warm) for key in keys)]


def starts(bench: Bench) -> str:
    def row(car: str, count: int) -> list[str]:
        scene = bench.scene(car, count)
        theirs = start(bench.bevy, scene, "--tuning", bench.args.tuning[0])
        figures = zip(theirs, start(bench.ours, scene), ("ms", "ms", "MiB"), strict=True)
        return [scene_name(car, count), *(f"{a:.0f} / {b:.0f} {unit}" for a, b, unit in figures)]

    heading = ["Bevy / Crumple", "First frame, cold", "First frame, warm", "Peak memory"]
    return table(heading, (row(*it) for it in SCENES))
