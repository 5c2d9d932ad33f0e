"""Running the two programs, and laying out what they print."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Result = dict[str, Any]
Word = str | Path

CHECKOUT = Path(__file__).absolute().parents[2]
SCENES = (
    ("car_concept", 1),
    ("car_concept", 16),
    ("car_concept", 256),
    ("cartoon_sedan", 256),
    ("kenney_pickup", 1024),
)


class BenchError(Exception):
    """A run failed, or does not compare like with like."""


def run(command: Sequence[Word], environment: Mapping[str, str] | None = None) -> str:
    """Run a program, and return its output."""
    variables = {**os.environ, **(environment or {})}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=variables)
    if done.returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def run_json(command: Sequence[Word], environment: Mapping[str, str] | None = None) -> Result:
    """Run a program whose last line of output is JSON."""
    result: Result = json.loads(run(command, environment).splitlines()[-1])
    return result


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def scene_name(car: str, count: int) -> str:
    return f"`{car}` x {count:,}"


def build() -> Path:
    """Build the checkout once, so that no timing includes Cargo."""
    run([CHECKOUT / "scripts" / "run", "--version"])
    return Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug" / "crumple"


def build_example(name: str) -> None:
    """With the whole workspace, whose dependencies are built already."""
    manifest = ["--manifest-path", str(CHECKOUT / "Cargo.toml")]
    config = ["--config", str(CHECKOUT / ".cargo" / "config.toml")]
    run(["cargo", "build", "--locked", "--workspace", "--example", name, *manifest, *config])


class Bench:
    """The options of one run of the script, and a folder to work in."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.folder = folder.absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.crumple: Path = (args.crumple or build()).absolute()

    def heading(self) -> str:
        result = self.ours("empty", frames=1)
        device = f"{result['device']}, driver {result['driver']}"
        return f"{device}, {result['size']}, {result['msaa']}x MSAA"

    def example(self, name: str) -> Path:
        if self.args.crumple is None:
            build_example(name)
        return self.crumple.parent / "examples" / name

    def vehicle(self, car: str) -> Path:
        models: Path = self.args.shared.absolute() / "models"
        return models / "vehicles" / f"{car}.glb"

    def scene(self, car: str, count: int, seed: int | None = None) -> Path:
        """One of the peer's generated scenes."""
        seed = self.args.seed if seed is None else seed
        scene = self.folder / f"{car}-{count}-{seed}.glb"
        if not scene.exists():
            script = self.args.shared / "peer" / "make_scene.py"
            options: list[Word] = ["--cars", str(count), "--seed", str(seed), "--out", scene]
            run([sys.executable, script, self.vehicle(car), *options])
        return scene

    def ours(
        self,
        scene: Word,
        *options: Word,
        frames: int | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Result:
        cvars = [f"--set={cvar}" for cvar in (f"r.MSAA={self.args.msaa}", *self.args.set)]
        command: list[Word] = [self.crumple, "bench", scene, *self._timing(frames), *cvars]
        return run_json([*command, *options], environment)

    def bevy(
        self,
        scene: Path,
        *options: Word,
        frames: int | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Result:
        command: list[Word] = [self.args.peer.absolute(), scene, *self._timing(frames)]
        return run_json([*command, "--msaa", str(self.args.msaa), *options], environment)

    def _timing(self, frames: int | None) -> list[str]:
        warmup, frames = self.args.warmup if frames != 1 else 0, frames or self.args.frames
        return ["--size", self.args.size, "--warmup", str(warmup), "--frames", str(frames)]
