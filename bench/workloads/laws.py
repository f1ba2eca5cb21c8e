"""A 300 by 300 lattice of elastics, of links that break or yield, and of muscles, against plain springs."""

from functools import partial

from measure import Bench, Json, ratio, report

from workloads._shared.laws import WAVE, compare, lattice_scene
from workloads._shared.springs import STEP, engine

SIDE, STEPS = 300, 1000
LAWS: dict[str, Json] = {
    "elastics": {"type": "elastic"},
    "with a limit and breaking": {
        "type": "elastic",
        "elastic_limit": 0.002,
        "stiffness_beyond": 2000,
        "break_force": 1e4,
    },
    "yielding": {"yield_force": 2, "hardening": 0.05},
    "muscles with one signal": {"rest_length": "0.1*(1 + 0.01*sin(20*t))"},
    "muscles in a travelling wave": {"rest_length": WAVE.format(0.01)},
}
GROUND: Json = {"type": "ground", "point": [0, -5]}
BODY: Json = {"type": "body", "id": "b", "mass": 1, "shape": {"box": [1, 1]}, "position": [0, -4.5]}
EXTRAS: dict[str, list[Json]] = {
    "with a body on a spring": [BODY, {"type": "spring", "a": "s_0_0", "b": "b", "stiffness": 10}],
    "with a body on a rod": [BODY, {"type": "rod", "a": "s_0_0", "b": "b"}],
    "with a box on the ground": [BODY, GROUND],
}


def sheet(link: Json, *others: Json, side: int = SIDE, neighbours: str = "edges") -> Json:
    return lattice_scene([side, side], link, *others, fixed="+y", neighbours=neighbours)


def measure(bench: Bench) -> None:
    scenes = {name: sheet(link) for name, link in LAWS.items()} | {
        name: sheet({}, *parts) for name, parts in EXTRAS.items()
    }
    compare(bench, sheet({}), scenes, STEPS)
    for name, link in {"plain springs": {}, **LAWS}.items():
        runs = [
            engine(bench, sheet(link, side=side, neighbours=kind), 20).run
            for side, kind in ((500, "diagonals"), (1000, "edges"))
        ]
        sizes = " and ".join(f"{run.peak_bytes / run.stats['links']:.0f}" for run in runs if run)
        report(f"memory of {name}"[:34], f"{sizes} bytes a link, at a million with diagonals and two million without")

    def seconds(threads: int, *options: str) -> float:
        until = str(2 * STEP * STEPS)
        run = bench.run(sheet({}), "--until", until, "--sample", until, "--threads", str(threads), *options)
        return float(run.stats["step_seconds"])

    fixed, one, two = bench.turn_about(
        [partial(seconds, 1, "--method", "verlet", "--step", str(STEP)), partial(seconds, 1), partial(seconds, 2)]
    )
    report(
        "plain, with no method given",
        f"{ratio(one, fixed):.3g} times verlet's time; two threads are {ratio(one, two):.3g} times as fast",
    )
