"""The editor in Chromium: its size, its start, and what a frame of play costs."""

import json
import math
import random
import subprocess
from pathlib import Path
from statistics import median

from measure import Bench, Json, WorkloadError, report

from workloads import heap as loose_heap
from workloads import junk_heap
from workloads._shared.springs import sheet_scene

REAL_TIME = "1\N{MULTIPLICATION SIGN}"  # as the editor labels it
SCRIPT = Path(__file__).parents[2] / "editor" / "bench" / "measure.mjs"
OPTIONAL = True
BAYS = 14
WAGONS = 6
SPACE = {"hooke": 2, "dimensions": 3, "gravity": [0, 0, -9.81]}


def machine(method: str) -> Json:
    """100 parts: a sprung truss on eight driven wheels, with rockets and a parachute, on rolling ground."""
    parts: list[Json] = []

    def link(kind: str, a: str, b: str) -> None:
        law = {"stiffness": 4000, "damping": 40} if kind == "spring" else {}
        parts.append({"type": kind, "a": a, "b": b, **law})

    for post in range(BAYS + 1):
        low, high = f"low{post}", f"high{post}"
        wheel = {"type": "wheel", "radius": 0.3, "torque": -1.5} if post % 2 == 0 else {"type": "particle"}
        parts.append({"id": low, "mass": 2, "position": [0.5 * post, 0.4], **wheel})
        parts.append({"type": "particle", "id": high, "mass": 1, "position": [0.5 * post, 1]})
        link("rod", low, high)
        if post > 0:
            link("spring", f"low{post - 1}", low)
            link("spring", f"high{post - 1}", high)
            link("spring", f"low{post - 1}", high)
    parts += [{"type": "rocket", "on": f"high{post}", "direction": [1, 0], "thrust": 5} for post in range(11)]
    parts.append({"type": "parachute", "on": "high0", "area": 3})
    hills = [[x - 5, 0.08 * math.sin(x)] for x in range(80)]
    parts.append({"type": "ground", "points": hills, "contact": {"friction": 0.8}})
    return {
        "hooke": 2,
        "gravity": [0, -9.81],
        "parts": parts,
        "run": {"method": method},
        "record": ["high7.vx", "low0.contact_force"],
        "view": {"follow": "high7"},
    }


def train(method: str) -> Json:
    """100 parts in space: a train of six sprung wagons on driven wheels, with rockets and a parachute."""
    parts: list[Json] = [{"type": "ground", "contact": {"friction": 0.8}}]
    for wagon in range(WAGONS):
        name, x = f"wagon{wagon}", -2.0 * wagon
        parts.append(
            {"type": "body", "id": name, "mass": 20, "position": [x, 0, 0.4], "shape": {"box": [1.4, 0.8, 0.2]}}
        )
        load = {"mass": 5, "position": [x, 0, 1], "shape": {"box": [0.6, 0.5, 0.2]}}
        parts.append({"type": "body", "id": f"load{wagon}", **load})
        for corner, (ahead, left) in enumerate([(1, 1), (1, -1), (-1, 1), (-1, -1)]):
            wheel, hub = f"wheel{wagon}{corner}", [x + 0.5 * ahead, 0.55 * left, 0.3]
            parts.append({"type": "wheel", "id": wheel, "mass": 2, "radius": 0.3, "width": 0.15, "position": hub})
            parts.append({"type": "hinge", "a": name, "b": wheel, "at": hub, "axis": [0, 1, 0], "effort": 0.5})
            ends = {
                "a": {"node": name, "at": [0.6 * ahead, 0.38 * left, 0.1]},
                "b": {"node": f"load{wagon}", "at": [0.3 * ahead, 0.1 * left, -0.1]},
            }
            parts.append({"type": "spring", **ends, "stiffness": 1500, "damping": 20})
        parts.append({"type": "slider", "a": name, "b": f"load{wagon}", "at": [x, 0, 1], "axis": [0, 0, 1]})
        if wagon > 0:
            parts.append({"type": "pin", "a": f"wagon{wagon - 1}", "b": name, "at": [x + 1, 0, 0.4]})
    last = {"node": f"wagon{WAGONS - 1}", "at": [-0.7, 0, 0]}
    parts += [
        {"type": "rocket", "on": last | {"at": [-0.7, y, 0]}, "direction": [1, 0, 0], "thrust": 20}
        for y in (-0.3, 0, 0.3)
    ]
    parts.append({"type": "parachute", "on": last, "area": 2})
    return {**SPACE, "parts": parts, "run": {"method": method}, "view": {"follow": "wagon2"}}


def cloth() -> Json:
    """50,400 springs, hung by one edge."""
    link = {"type": "spring", "stiffness": 40, "damping": 0.002}
    sheet = {"counts": [113, 113, 1], "spacing": 0.02, "origin": [0, 0, 2.5], "neighbours": "diagonals", "fixed": "-x"}
    parts = [{"type": "ground"}, {"type": "lattice", "id": "cloth", **sheet, "node_mass": 0.0002, "link": link}]
    return {**SPACE, "parts": parts, "run": {"method": "verlet"}}


def heap() -> Json:
    chance = random.Random(junk_heap.SEED)
    ground = {"type": "ground", "points": junk_heap.basin(chance), "contact": junk_heap.SOLID["contact"]}
    parts = [*junk_heap.pieces(chance), ground]
    return {"hooke": 2, "gravity": [0, -9.81], "parts": parts, "run": {"method": "realtime"}}


def play(bench: Bench, scene: Json, seconds: float, speed: str) -> dict[str, float]:
    """The medians of what the script measures, each round in a new browser."""
    scene_file = bench.scratch / "scene.json"
    scene_file.write_text(json.dumps(scene))
    command = ["node", str(SCRIPT), str(bench.build / "pages" / "editor.html"), str(scene_file), str(seconds), speed]
    rounds = []
    for _ in range(bench.rounds):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise WorkloadError(done.stderr.strip())
        rounds.append(json.loads(done.stdout))
    return {name: median(figures[name] for figures in rounds) for name in rounds[0]}


def measure(bench: Bench) -> None:
    page = bench.build / "pages" / "editor.html"
    if not page.exists():
        raise WorkloadError(f"{page} is missing. Build it with ./dev pages")
    report("size of the page", f"{page.stat().st_size / 1e6:.2f} MB")
    for name, scene, seconds, speed in [
        ("100 parts, realtime", machine("realtime"), 4, REAL_TIME),
        ("100 parts, auto", machine("auto"), 4, REAL_TIME),
        ("100 parts in space, auto", train("auto"), 4, REAL_TIME),
        ("100 parts in space, realtime", train("realtime"), 4, REAL_TIME),
        ("a cloth of 50,400 springs in space, verlet", cloth(), 4, REAL_TIME),
        ("10,100 springs, verlet", sheet_scene(51) | {"run": {"method": "verlet"}}, 4, REAL_TIME),
        (
            "500 bodies, realtime",
            loose_heap.scene_of(loose_heap.layout(500)) | {"run": {"method": "realtime"}},
            4,
            REAL_TIME,
        ),
        ("junk heap, realtime", heap(), junk_heap.SECONDS, REAL_TIME),
        ("junk heap, at the greatest speed", heap(), 4, "Max"),
    ]:
        got = play(bench, scene, seconds, speed)
        report(name, f"usable in {got['usable_ms']:.0f} ms; plays at {got['speed']:.2f} of real time")
        report("  frames", f"{got['frames_per_second']:.0f} a second; the longest {got['longest_frame_ms']:.0f} ms")
        report("  work per frame", f"{got['worker_ms']:.1f} ms in the worker, {got['page_ms']:.1f} ms in the page")
        report("  the tab's CPU time", f"{got['cpu_per_second']:.2f} s for each simulated second")
