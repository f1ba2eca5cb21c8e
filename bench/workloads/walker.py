"""A soft cube of 20 a side: muscles on flat ground, and plain springs on terrain, against plain ones on the flat."""

import math

from measure import Bench, Json

from workloads._shared.laws import WAVE, compare, lattice_scene

GROUND: Json = {"type": "ground", "contact": {"friction": 0.8}}
HEIGHTS = [[0.05 * (math.sin(i) * math.cos(0.7 * j) - 1) for i in range(21)] for j in range(21)]
TERRAIN: Json = {**GROUND, "heights": HEIGHTS, "origin": [-1, -1, 0], "spacing": [0.2, 0.2]}


def body(link: Json, ground: Json) -> Json:
    return lattice_scene([20] * 3, link, ground, neighbours="diagonals")


def measure(bench: Bench) -> None:
    scenes = {"the walker": body({"rest_length": WAVE.format(0.1)}, GROUND), "on terrain": body({}, TERRAIN)}
    compare(bench, body({}, GROUND), scenes, 3000)
