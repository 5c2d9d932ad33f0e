"""Crumple alone: how it scales, and what its features cost."""

import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from .harness import (
    CHECKOUT,
    SCENES,
    Bench,
    BenchError,
    Result,
    Word,
    run,
    run_json,
    scene_name,
    table,
)

# An H200's graphics pipeline at 1920x1080: one flat pass, and the rate of small triangles.
FLAT_PASS_MS = 0.30
TRIANGLES_A_MS = 370_000

EVERYTHING = ("r.Bloom=1", "r.AmbientOcclusion.Directions=3", "r.MaxAnisotropy=8")
FIRST_EVENTS = (
    "wait 40; hit 1 0.45 0.55 4 0 0 -1 13",
    "wait 40; hit 1 0.3 1.15 3 0 0 -1 6",
    "wait 40; effect splash 0 0 5; dirt 1 wet 1",
    "wait 40; strike 5 Massive",
)
HALF_WATER = "camera 8 2 -17 8 0.3 -34"
LOWEST_WATER = ("r.Water.ReflectionSteps=0", "r.Water.RippleMapSize=0")


def sets(*cvars: str) -> list[str]:
    return [f"--set={cvar}" for cvar in cvars]


def ms(result: Result, *keys: str) -> list[str]:
    return [f"{result[key]:.2f} ms" for key in keys]


def floors(bench: Bench) -> str:
    def row(car: str, count: int) -> list[str]:
        scene = bench.scene(car, count)
        default, hardware = bench.ours(scene), bench.ours(scene, *sets("r.Rasterizer=Hardware"))
        floor = FLAT_PASS_MS + hardware["triangles"] / TRIANGLES_A_MS
        times = [
            f"{it['mean_ms']:.2f} ms, {it['mean_ms'] / floor:.1f}x" for it in (hardware, default)
        ]
        return [scene_name(car, count), f"{hardware['triangles']:,}", f"{floor:.2f} ms", *times]

    heading = ["Scene", "Triangles", "Floor", "`Hardware`", "Default"]
    return table(heading, (row(*it) for it in SCENES))


def popping(bench: Bench) -> str:
    """A still camera, with levels of detail switched as if it came 5% nearer in each frame."""
    scene = bench.scene("car_concept", 16)
    frames = [bench.folder / f"popping-{step}.png" for step in range(10)]
    shots = (f'r.LOD.ErrorPixels {0.95**step}; screenshot "{it}"' for step, it in enumerate(frames))
    options = ["--size", bench.args.size, "--exec", "; ".join(shots)]
    run([bench.crumple, "render", scene, *options, "--out", bench.folder / "popping.png"])
    flips = [run_json([bench.crumple, "compare", *pair])["mean_flip"] for pair in pairwise(frames)]
    return table(
        ["Scene", "Largest FLIP of a step"], [[scene_name("car_concept", 16), f"{max(flips):.4f}"]]
    )


def crowds(bench: Bench) -> str:
    def row(count: int) -> list[str]:
        result = bench.ours(bench.scene("car_concept", count))
        return [f"{count:,}", *ms(result, "mean_ms", "gpu_ms", "cpu_ms")]

    return table(["Cars", "Frame", "GPU", "Renderer's CPU"], map(row, (16, 256, 2_560, 10_000)))


def showcase(bench: Bench) -> str:
    def row(name: str, *options: str, environment: dict[str, str] | None = None) -> list[str]:
        options = (*sets(*EVERYTHING), "--live", *options)
        result = bench.ours("showcase", *options, frames=300, environment=environment)
        return [
            name,
            *ms(result, "median_ms", "p99_ms", "max_ms"),
            str(result["incomplete_frames"]),
        ]

    events = ("--exec", "; ".join(FIRST_EVENTS))
    rows = [row("Quiet")]
    with tempfile.TemporaryDirectory() as caches:
        environment = dict.fromkeys(("XDG_CACHE_HOME", "__GL_SHADER_DISK_CACHE_PATH"), caches)
        for state in ("cold", "warm"):
            rows.append(row(f"First damage, {state} caches", *events, environment=environment))
    return table(["", "Median", "99th percentile", "Longest", "Frames that compiled"], rows)


def water(bench: Bench) -> str:
    def row(name: str, camera: str, *cvars: str) -> list[str]:
        passes = bench.ours("water", "--exec", camera, *sets(*cvars))["gpu_passes_ms"]
        own = [cost for it, cost in passes.items() if it.startswith(("water", "ripple", "resolve"))]
        return [name, f"{sum(own):.2f} ms"]

    rows = [
        row("Half the view, default quality", HALF_WATER),
        row("Half the view, lowest quality", HALF_WATER, *LOWEST_WATER),
        row("Out of view", "camera 10 30 -8 10 60 -9"),
    ]
    return table(["Water", "Its passes"], rows)


def masters(bench: Bench) -> str:
    scene = CHECKOUT / "content" / "scenes" / "close_up.toml"
    materials = ("type pbr", "type character", "bReceiveShadows off")

    def row(name: str, *cvars: str) -> list[str]:
        runs = (
            bench.ours(scene, *sets(*cvars), "--exec", f"material ally {it}") for it in materials
        )
        pbr, *others = (result["gpu_passes_ms"]["opaque"] for result in runs)
        return [name, f"{pbr:.2f} ms", *(f"{it:.2f} ms, {it / pbr:.2f}x" for it in others)]

    rows = [row("Default"), row("`Hardware`, no MSAA", "r.Rasterizer=Hardware", "r.MSAA=1")]
    return table(["Opaque pass", "PBR", "Character", "Character, no shadows"], rows)


def characters(bench: Bench) -> str:
    result = bench.ours(CHECKOUT / "content" / "scenes" / "crowd.toml")
    row = ["500", *ms(result, "mean_ms"), *ms(result["gpu_passes_ms"], "skinning")]
    return table(["Walking characters", "Frame", "Skinning"], [row])


def effects(bench: Bench) -> str:
    def measure(model: Path, *options: str) -> Result:
        command: list[Word] = [bench.crumple, "bench-effects", model, "--size", bench.args.size]
        return run_json([*command, *options])

    result = measure(bench.args.shared / "models" / "props" / "wine_barrel.glb")
    large = measure(bench.vehicle("cartoon_sedan"), "--particles=1", "--splinters=1")
    lines = (
        ("Simulating {alive:,} particles", result["particles"], "gpu_ms"),
        ("Drawing {drawn:,} splinters", result["splinters"], "gpu_ms"),
        ("A step in which {props} barrels break", result["breaking"], "ms"),
        ("Fracturing {triangles:,} triangles", result["fracture"], "ms"),
        ("Fracturing {triangles:,} triangles", large["fracture"], "ms"),
        ("A step of dirt on {bodies} bodies", result["dirt"], "step_ms"),
    )
    return table(["Work", "Time"], ([text.format(**it), *ms(it, key)] for text, it, key in lines))


def reload(bench: Bench) -> str:
    result = run_json([bench.crumple, "bench-reload", "showcase", "--size", bench.args.size])
    rows = (
        [kind.replace("_", " "), *ms(result[kind], "median_ms", "max_ms", "held_up_max_ms")]
        for kind in ("setting", "post_shader", "material_include")
    )
    return table(["Saved", "Median", "Longest", "Most that a frame was held up"], rows)


def window(bench: Bench) -> str:
    """The real window, with the device's own profile. It needs a display."""
    frames = bench.args.frames

    def row(name: str, setup: str) -> list[str]:
        script = f"{setup}; wait 30; echo lap; wait {frames}; echo lap; quit"
        command = [str(bench.crumple), "--set=r.VSync=Off", "--exec", script]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, text=True, **pipes) as program:
            laps = [time.perf_counter() for line in program.stdout or () if line.strip() == "lap"]
        if len(laps) != 2:
            raise BenchError("the window did not open")
        return [name, f"{frames / (laps[1] - laps[0]):.1f}"]

    rows = [row("The tour", "echo"), row("Driving", "enter 1; +forward")]
    return table(["`showcase` in the window", "Frames a second"], rows)


def simulation(bench: Bench) -> str:
    """What `sim/examples/figures` prints. It needs no GPU."""
    figures = bench.example("figures")
    cars = ("car", *(str(bench.vehicle(it)) for it in ("car_concept", "kenney_pickup")))
    calls = [*(("hits", car) for car in cars), ("pileup", "256"), ("pileup", "2560")]
    calls += [("save", "256"), ("net", "32")]
    reports = (f"{part} {Path(it).stem}\n{run([figures, part, it])}" for part, it in calls)
    return f"```text\n{''.join(reports)}```"
