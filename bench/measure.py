"""What the workloads share: running the programs, timing them turn about, and reporting."""

import csv
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

Json = dict[str, Any]
Result = TypeVar("Result")

# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class WorkloadError(Exception):
    """A run failed or gave a wrong answer, so its speed means nothing."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: float


@dataclass(frozen=True)
class Run:
    rows: list[dict[str, float]]
    stats: Json
    peak_bytes: float


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    rounds: int

    def cost(self, *words: str, folder: Path | None = None, status: int = 0) -> Cost:
        """Of a `hooke` command in `folder`, or else in `scratch`, that must end with `status`."""
        command = [sys.executable, "-S", "-c", LAUNCH, str(self.build / "hooke"), *words]
        done = subprocess.run(command, cwd=folder or self.scratch, capture_output=True, text=True, check=True)
        ending, seconds, cpu_seconds, peak = map(float, done.stdout.split()[-4:])
        if ending != status:
            raise WorkloadError(f"hooke ended with status {ending:.0f}: {done.stderr[:200]}")
        return Cost(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024))

    def run(self, scene: Json, *options: str) -> Run:
        """`hooke run` on the scene, whose files are looked for in `scratch`."""
        (self.scratch / "scene.json").write_text(json.dumps(scene))
        cost = self.cost("run", "scene.json", "--out", "rows.csv", "--stats", "stats.json", "--quiet", *options)
        with (self.scratch / "rows.csv").open(newline="") as text:
            rows = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(text)]
        return Run(rows, json.loads((self.scratch / "stats.json").read_text()), cost.peak_bytes)

    def turn_about(self, trials: Sequence[Callable[[], Result]]) -> list[list[Result]]:
        """Each trial's results. Taking turns spreads a drift in the machine's speed over all of them."""
        rounds = [[trial() for trial in trials] for _ in range(self.rounds)]
        return [list(results) for results in zip(*rounds, strict=True)]


def ratio(above: Sequence[float], below: Sequence[float]) -> float:
    """The median of the ratios within each round of `turn_about`."""
    return median(a / b for a, b in zip(above, below, strict=True))


def report(name: str, figure: str) -> None:
    print(f"  {name:<34} {figure}", flush=True)
