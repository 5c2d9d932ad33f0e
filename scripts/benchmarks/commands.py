"""How long each console command and subcommand takes, on a small input and on a large one."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .harness import Bench, BenchError, Word, run, table

# The model to spawn, and the number of other cars.
INPUTS = {"Small": ("kenney_pickup", 2), "Large": ("car_concept", 256)}
# In order, since each works on what those before it leave.
COMMANDS = (
    "spawn {car}",
    "screenshot {folder}/first.png",
    "pileup {cars}",
    "step 60",
    "hit 1 0 0.5 4 0 0 -1 12",
    "dirt all mud 0.6",
    "step 1",
    "prop crate wood 0 0 200",
    "strike {prop} Massive",
    "inspect 1",
    "bodies",
    "stats",
    "find e",
    "material",
    "profile Handheld",
    "screenshot {folder}/second.png",
    "export 1 {folder}/wreck.glb",
    "save {folder}/world.save",
    "load {folder}/world.save",
    "record {folder}/world.film",
    "step 30",
    "record",
    "replay {folder}/world.film",
    "seek 0.4",
    "replay stop",
    "wash all",
    "repair all",
    "remove all",
    "open showcase",
)


def console_times(bench: Bench, folder: Path, car: str, cars: int) -> Iterator[tuple[str, float]]:
    command: list[Word] = [bench.crumple, "empty", "--headless", "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, bufsize=1
    ) as program:
        assert program.stdin and program.stdout
        words = {"car": f'"{bench.vehicle(car)}"', "cars": cars, "folder": folder, "prop": cars + 2}
        for template in ("echo", *COMMANDS):
            start = time.perf_counter()
            print(template.format(**words), file=program.stdin)
            answer = json.loads(program.stdout.readline() or "{}")
            if not answer.get("ok"):
                raise BenchError(f"{template}: {answer.get('error', 'the program ended')}")
            if template != "echo":
                yield template.replace("{folder}/", ""), time.perf_counter() - start


def program_times(bench: Bench, folder: Path, car: str, cars: int) -> Iterator[tuple[str, float]]:
    picture, scene = folder / "second.png", bench.scene(car, cars)
    profiles = bench.args.shared / "profiles" / "retroshaders.DeviceProfiles.ini"
    calls: list[list[Word]] = [
        ["render", scene, "--out", folder / "scene.png"],
        ["compare", picture, folder / "first.png"],
        ["film", folder / "world.film", "--out", folder / "film"],
        ["rig", bench.vehicle(car), "--out", folder / "car.rig.toml"],
        ["init", folder / "project"],
        ["profile", "lint"],
        ["profile", "resolve", "iPad7", "--profiles", profiles],
        ["doctor"],
    ]
    for call in calls:
        start = time.perf_counter()
        run([bench.crumple, *call])
        name = " ".join(map(str, call[: 2 if call[0] == "profile" else 1]))
        yield f"crumple {name}", time.perf_counter() - start


def commands(bench: Bench) -> str:
    columns = []
    for car, cars in INPUTS.values():
        with tempfile.TemporaryDirectory() as name:
            job = (bench, Path(name), car, cars)
            columns.append([*console_times(*job), *program_times(*job)])
    rows = (
        [f"`{times[0][0]}`", *(f"{seconds * 1000:.0f} ms" for _, seconds in times)]
        for times in zip(*columns, strict=True)
    )
    return table(["Command", *INPUTS], rows)
