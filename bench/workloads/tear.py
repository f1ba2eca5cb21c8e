"""A 300 by 300 cloth with self-contact, torn by a ball and folding on the ground, against plain springs and LAMMPS."""

from functools import partial

import peers
from measure import Bench, Json, WorkloadError, report

from workloads._shared.lammps import BALL_RADIUS, BALL_SPEED, BREAK_STRAIN, run_tear, write_cloth
from workloads._shared.laws import compare, lattice_scene
from workloads._shared.springs import SPACING, engine, race, speed_ratio

SIDE, STEPS, RADIUS = 300, 2000, 0.04
MIDDLE = SPACING * SIDE / 2
BALL: Json = {"type": "particle", "mass": 1e6, "radius": BALL_RADIUS - RADIUS, "solid": True}
BALL |= {"position": [MIDDLE, MIDDLE, BALL_RADIUS], "velocity": [0, 0, -BALL_SPEED]}
SLOPE: Json = {"type": "ground", "normal": [0, 0.05, 1], "contact": {"friction": 0.5}}


def torn(link: Json, ball: Json = BALL) -> Json:
    return lattice_scene(
        [SIDE, SIDE, 1], {"break_strain": BREAK_STRAIN, **link}, ball, fixed="+y", solid=True, radius=RADIUS
    )


def measure(bench: Bench) -> None:
    falling: Json = {"origin": [0, 0, 0.05], "velocity": [0, 0.3, -8], "solid": True, "radius": RADIUS}
    scenes = {
        "torn": torn({"type": "elastic"}),
        "folding": lattice_scene([SIDE, 1, SIDE], {"type": "elastic"}, SLOPE, **falling),
    }
    results = compare(bench, lattice_scene([SIDE, SIDE, 1], {}, fixed="+y"), scenes, STEPS)
    report("links torn", f"{next(trial.run.rows[-1]['s.broken'] for trial in results['torn'] if trial.run):.0f}")
    if not peers.present(peers.LAMMPS):
        return
    # LAMMPS's bond pushes too and has no damper, and its ball loses no energy.
    alike = torn({"damping": 0}, BALL | {"contact": {"restitution": 1}}) | {"record": ["s.broken"]}
    bonds = write_cloth(bench.scratch, SIDE)
    pair = race(
        bench,
        {
            "Hooke": partial(engine, bench, alike, STEPS),
            "LAMMPS": partial(run_tear, bench.scratch, MIDDLE, bonds, STEPS),
        },
    )
    ours, theirs = pair["Hooke"][0].height, pair["LAMMPS"][0].height
    if not abs(ours / theirs - 1) < 0.5:
        raise WorkloadError(f"{ours:.0f} links broke, and {theirs:.0f} in LAMMPS")
    report(
        "the tear, against LAMMPS",
        f"{speed_ratio(pair['Hooke'], pair['LAMMPS']):.3g} times as fast; {ours:.0f} links torn, to its {theirs:.0f}",
    )
