"""What the workloads of laws and contact share: a scene's time against that of its plain twin."""

from collections.abc import Mapping
from functools import partial

from measure import Bench, Json, WorkloadError, report

from workloads._shared.springs import (
    DAMPING,
    GRAVITY,
    MASS,
    SPACING,
    STIFFNESS,
    Trial,
    check_same_bits,
    engine,
    race,
    speed_ratio,
)

WAVE = "length0*(1 + {}*sin(2*pi*(3*t - x0/1.5)))"


def lattice_scene(counts: list[int], link: Json, *others: Json, **fields: object) -> Json:
    """Its last axis is up. It records the height of its centre, and the rest of what `compare` checks."""
    lattice = {"type": "lattice", "id": "s", "counts": counts, "spacing": SPACING, "node_mass": MASS, **fields}
    lattice["link"] = {"stiffness": STIFFNESS, "damping": DAMPING, **link}
    gravity = [0.0] * (len(counts) - 1) + [-GRAVITY]
    record = [f"s.{'xyz'[len(counts) - 1]}", "s.broken"]
    return {"hooke": 2, "dimensions": len(counts), "gravity": gravity, "parts": [lattice, *others], "record": record}


def compare(bench: Bench, plain: Json, scenes: Mapping[str, Json], steps: int) -> dict[str, list[Trial]]:
    """Reports each scene's time on one thread over the plain one's, and what a second thread gains."""
    entrants = {"plain": partial(engine, bench, plain, steps)}
    for name, scene in scenes.items():
        entrants |= {name: partial(engine, bench, scene, steps), f"{name}, 2": partial(engine, bench, scene, steps, 2)}
    results = race(bench, entrants)
    for name in scenes:
        one, two = results[name], results[f"{name}, 2"]
        check_same_bits(*one, *two)
        if any(trial.run and abs(trial.run.stats["energy_drift"]) > 0.01 for trial in one):
            raise WorkloadError(f"the ledger of '{name}' is out by over 1%")
        time, gain = speed_ratio(results["plain"], one), speed_ratio(two, one)
        report(name, f"{time:.3g} times the plain springs' time; two threads are {gain:.3g} times as fast")
    return results
