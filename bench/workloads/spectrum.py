"""200 periods of the record that HOOKE_RECORD names, or else of a synthetic one of 16,396 points."""

import math
import os
import random
from pathlib import Path
from statistics import median

from measure import Bench, WorkloadError, report

POINTS, STEP, PERIODS = 16396, 0.005, 200


def synthetic_record(folder: Path) -> Path:
    """Smoothed noise that swells and dies away, in PEER's format."""
    draws, value, values = random.Random(1), 0.0, []
    for point in range(POINTS):
        value = 0.9 * value + draws.gauss(0, 0.05)
        age = point * STEP / 10
        values.append(f"{value * age**2 * math.exp(-2 * age):15.7E}")
    lines = ["".join(values[first : first + 5]) for first in range(0, POINTS, 5)]
    record = folder / "synthetic.AT2"
    record.write_text("\n".join([f"NPTS= {POINTS}, DT= {STEP} SEC", *lines, ""]))
    return record


def measure(bench: Bench) -> None:
    record = Path(os.environ["HOOKE_RECORD"]) if "HOOKE_RECORD" in os.environ else synthetic_record(bench.scratch)

    def seconds() -> float:
        cost = bench.cost("spectrum", str(record.resolve()), "--periods", f"0.01:10:{PERIODS}:log", "--out", "rows.csv")
        if (bench.scratch / "rows.csv").read_text().count("\n") != PERIODS + 1:
            raise WorkloadError("hooke left out periods")
        return cost.seconds

    [times] = bench.turn_about([seconds])
    report(record.name, f"{median(times):.3f} s from start to exit")
