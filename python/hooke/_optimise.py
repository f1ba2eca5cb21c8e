"""The parameters that make a measure least or greatest."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from hooke import _core, _plots
from hooke._errors import InputError, SolverError, raise_with, warn
from hooke._options import Names, RunOptions, names, run_options
from hooke._progress import Progress, listening
from hooke._report import Reported
from hooke._scene import Scene, own_copy
from hooke._table import Table, look_up

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from typing_extensions import Unpack


class Optimum(Reported):
    """The best point. `optimum["k"]` is a parameter's value there, or a measure's."""

    def __init__(self, found: Mapping[str, Any], scene: Scene) -> None:
        self.parameters: dict[str, float] = {name: value for name, _, value in found["parameters"]}
        self.measures: dict[str, float] = {name: value for name, _, value in found["measures"]}
        """The objective, then those of the conditions."""
        self.units: dict[str, str] = {name: unit for name, unit, _ in found["parameters"] + found["measures"]}
        self.scene = scene.copy(**self.parameters)
        """A copy of the scene, with the best values."""
        failed = [math.nan] * len(self.measures)
        numbers = np.array([values + (measures or failed) for values, measures, _ in found["trials"]])
        feasible = np.array([is_feasible for _, _, is_feasible in found["trials"]])
        self.runs = Table({**dict(zip(self.units, numbers.T, strict=True)), "is feasible": feasible}, self.units)
        """Every run of the search: its parameters, its measures, which are NaN if it failed, and "is feasible"."""
        self._make_page = partial(found["page"].make, f"hooke.optimise(scene, free={list(self.parameters)}, …)")

    def plot(self, parameter: str | None = None) -> "Figure":
        """Plots each measure in every run against this parameter, or the first. Runs that miss a condition are grey."""
        across = parameter or next(iter(self.parameters))
        values, feasible = self.runs[across], self.runs["is feasible"]
        figure, panels = _plots.panels(len(self.measures), sharex=True)
        for axes, name in zip(panels, self.measures, strict=True):
            axes.plot(values[~feasible], self.runs[name][~feasible], ".", color="0.7")
            axes.plot(values[feasible], self.runs[name][feasible], ".")
            axes.plot(self[across], self[name], "o", color="C3")
            axes.set_ylabel(_plots.label(name, self.units[name]))
        panels[-1].set_xlabel(_plots.label(across, self.units[across]))
        return figure

    def __getitem__(self, name: str) -> float:
        return look_up(self.parameters | self.measures, name, "free parameter or measure")

    def __repr__(self) -> str:
        shown = (f"{name} = {value:.6g}" for name, value in (self.parameters | self.measures).items())
        return f"<hooke.Optimum: {', '.join(shown)}>"


def optimise(
    scene: Scene,
    *,
    free: Names,
    minimise: str | None = None,
    maximise: str | None = None,
    subject_to: str | Iterable[str] = (),
    progress: Progress = False,
    **options: "Unpack[RunOptions]",
) -> Optimum:
    """Searches the parameters' ranges, on all cores.

    Args:
        free: the parameters to find. Each needs a `min` and a `max` in the scene.
        minimise, maximise: one of the two: any measure that `sweep` takes.
        subject_to: conditions such as "max_abs(unit.z) <= 5 mm", or with ">=" or "=".
        options: as for `run`. `threads` is how many runs go at once.

    If no point meets the conditions, it raises a `SolverError` whose `result` is the nearest.
    """
    if (minimise is None) == (maximise is None):
        raise InputError('give one of `minimise` and `maximise`, as in minimise="max_abs(m.ax)".')
    scene, settings = own_copy(scene), run_options(options)
    conditions = [subject_to] if isinstance(subject_to, str) else list(subject_to)
    if "record" in settings:
        warn(["a search has no use for `record`."])
    with listening(progress) as listener:
        aims = minimise or "", maximise or ""
        found = _core.optimise(scene._for_engine(), names(free), *aims, conditions, settings, listener)
    warn(found["warnings"])
    if found["shortfall"]:
        raise_with(SolverError(found["shortfall"]), Optimum(found, scene))
    return Optimum(found, scene)
