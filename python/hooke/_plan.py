"""A sweep as something that can be sent to another machine, and the rows that come back."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hooke import _core
from hooke._errors import InputError, Problem
from hooke._files import CarriedFile
from hooke._options import Array
from hooke._scene import Scene


class Rows(NamedTuple):
    runs: NDArray[np.int64]
    numbers: Array
    """For each run, its parameters and then its measures, which are NaN if it failed."""
    failures: dict[int, str]
    warnings: list[Problem]
    stopped: NDArray[np.int64]
    """The runs that a `stop` change ended."""


@dataclass(frozen=True)
class Plan:
    """The lists are the command line's options."""

    scene: Scene
    vary: list[str]
    random: list[str]
    runs: int
    seed: int
    measures: list[str]
    options: dict[str, Any]
    files: dict[int, list[tuple[str, bytes]]] = field(default_factory=dict)
    """By its place in `vary`, the path and content of each file of a table, for a machine that lacks them."""

    def with_files(self, engine: _core.Sweep) -> "Plan":
        files = {axis: [Path(name).absolute() for name in names] for axis, names in enumerate(engine.files()) if names}
        return replace(self, files={axis: [(str(one), one.read_bytes()) for one in files[axis]] for axis in files})

    def prepare(self) -> _core.Sweep:
        scene = self.scene._for_engine()
        return _core.sweep(scene, self.vary, self.random, self.runs, self.seed, self.measures, self.options)

    def portable(self, rows: Rows, carried: Iterable[CarriedFile] = ()) -> Rows:
        """The rows without any word that depends on the machine that made them."""

        def mend(message: str) -> str:
            for file in carried:
                message = message.replace(str(file.path), file.shown)
            return self.scene._without_temporary_names(message)

        warnings = [replace(one, file=mend(one.file), text=mend(one.text)) for one in rows.warnings]
        return rows._replace(failures={run: mend(reason) for run, reason in rows.failures.items()}, warnings=warnings)


def make_rows(version: str, pickled_plan: bytes, first: int, end: int) -> Rows:
    """A worker's task."""
    if version != _core.version():
        raise InputError(f"a worker has Hooke {_core.version()}, not {version}. Install the same on every machine.")
    plan: Plan = pickle.loads(pickled_plan)
    carried: list[CarriedFile] = []
    for axis, files in plan.files.items():
        for shown, content in files:
            carried.append(CarriedFile(shown))
            carried[-1].path.write_bytes(content)
        paths = ",".join(str(file.path) for file in carried[-len(files) :])
        plan.vary[axis] = f"{plan.vary[axis].partition('=')[0]}={paths}"
    return plan.portable(Rows(*plan.prepare().rows(first, end)), carried)


def joined(batches: Iterable[Rows]) -> Rows:
    """In the order of the runs, with one warning for each place in the scene."""
    ordered = sorted(batches, key=lambda rows: rows.runs[:1].tolist())
    warnings: dict[object, Problem] = {}
    for warning in (warning for rows in ordered for warning in rows.warnings):
        warnings.setdefault((warning.file, warning.line, warning.part, warning.field), warning)
    return Rows(
        np.concatenate([np.empty(0, np.int64), *(rows.runs for rows in ordered)]),
        np.concatenate([np.empty(0), *(rows.numbers for rows in ordered)]),
        {run: reason for rows in ordered for run, reason in rows.failures.items()},
        list(warnings.values()),
        np.concatenate([np.empty(0, np.int64), *(rows.stopped for rows in ordered)]),
    )
