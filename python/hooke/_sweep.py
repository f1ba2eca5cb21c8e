"""Many runs of one scene, over a grid or at random."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hooke import _core, _plots
from hooke._errors import raise_with, warn
from hooke._executors import Executor, connected, spread
from hooke._options import FilePath, RunOptions, run_options, vector, whole
from hooke._plan import Plan, Rows, joined
from hooke._progress import Progress, listening
from hooke._report import Reported
from hooke._scene import Scene, own_copy
from hooke._table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from typing_extensions import Unpack


class Sweep(Table, Reported):
    """A row for each run: its parameters, its measures and its "status".

    The status is "ok", or "failed: " and the reason. A run that failed has NaN for its measures. If the scene has a
    `stop` change, "stopped" is true where that ended the run.
    """

    def __init__(self, plan: Plan, engine: _core.Sweep, rows: Rows) -> None:
        units = dict(engine.parameters() + engine.measures())
        numbers = rows.numbers.reshape(-1, len(units))
        runs = rows.runs.tolist()
        status = np.array([f"failed: {rows.failures[run]}" if run in rows.failures else "ok" for run in runs], object)
        columns = {**dict(zip(units, numbers.T, strict=True)), "status": status}
        for (name, _), files in zip(engine.parameters(), engine.files(), strict=True):
            if files:
                columns[name] = np.array(files, object)[columns[name].astype(int)]
        if engine.has_stop():
            columns["stopped_" if "stopped" in columns else "stopped"] = np.isin(rows.runs, rows.stopped)
        super().__init__(columns, units)
        self.shape = tuple(len(axis) for axis in engine.grid()) + ((plan.runs,) if plan.random else ())
        """The grid's axes, then the draws: `sweep["max(bob.x)"].reshape(sweep.shape)`."""
        self._varied = [name for name, _ in engine.parameters()[: len(plan.vary)]]
        self._is_random = bool(plan.random)
        self._measures = [name for name, _ in engine.measures()]
        texts = [warning.text for warning in rows.warnings]
        self._make_page = lambda: engine.page(
            plan.scene._for_engine(),
            runs,
            numbers,
            rows.failures,
            texts,
            rows.stopped.tolist(),
            "hooke.sweep(scene, …)",
        )

    def plot(self, *measures: str) -> "Figure":
        """Plots these measures, or all, against the first parameter that was varied; or if none was, as histograms."""
        columns = {name: self[name] for name in measures or self._measures}
        figure, panels = _plots.panels(len(columns), sharex=bool(self._varied))
        for axes, (name, column) in zip(panels, columns.items(), strict=True):
            if not self._varied:
                axes.hist(column[np.isfinite(column)], bins="sqrt")
                axes.set(xlabel=_plots.label(name, self.units[name]), ylabel="runs")
                continue
            across, *others = self._varied
            groups: dict[str, list[int]] = {}
            for row in np.argsort(self[across], kind="stable"):
                groups.setdefault(", ".join(f"{other} = {_text(self[other][row])}" for other in others), []).append(row)
            style = "." if self._is_random else ".-"
            lines = [axes.plot(self[across][rows], column[rows], style)[0] for rows in groups.values()]
            if others and axes is panels[0]:
                _plots.legend(axes, lines, list(groups))
            axes.set_ylabel(_plots.label(name, self.units[name]))
            panels[-1].set_xlabel(_plots.label(across, self.units[across]))
        return figure


def sweep(
    scene: Scene,
    *,
    vary: Mapping[str, ArrayLike | Sequence[FilePath]] | None = None,
    random: Mapping[str, str] | None = None,
    runs: int = 0,
    seed: int = 0,
    measure: str | Iterable[str] = (),
    executor: Executor | str | None = None,
    progress: Progress = False,
    **options: "Unpack[RunOptions]",
) -> Sweep:
    """Runs a scene many times. The rows are the same, and in the same order, wherever the runs are made.

    Args:
        vary: the axes of a grid, the last changing fastest: {"k": [100, 150], "c": "0.1:10:5:log"}. For a table they
            are its files: {"quake": ["a.AT2", "b.AT2"]}.
        random: parameters to draw, with their laws: {"wind": "uniform(0, 8)"}.
        runs: how many draws, at each point of the grid.
        seed: the same one gives the same draws.
        measure: such as "max(bob.x)"; also min, max_abs, last, mean, rms, t_max, t_min and static;
            "psa(floor.ax, 0.2)", "frequency(1)" and "damping_ratio(1)". By default, the last value of each recorded
            output.
        executor: a `concurrent.futures` executor, a Dask client, or a Dask scheduler's address. By default the runs
            go on all of this machine's cores, or on as many as `threads`.
        options: as for `run`.

    A run that fails has its row, and draws a warning. If the sweep itself is interrupted or fails, the exception has
    the runs that had ended as its `result`.
    """
    plan = Plan(
        own_copy(scene),
        [f"{name}={_values(name, values)}" for name, values in (vary or {}).items()],
        [f"{name}={law}" for name, law in (random or {}).items()],
        whole("runs", runs, 0, 10**9),
        whole("seed", seed, 0, 2**64 - 1),
        [measure] if isinstance(measure, str) else list(measure),
        run_options(options),
    )
    engine = plan.prepare()
    warn(engine.warnings())
    if seed and not random:
        warn(["a sweep without `random` has no use for `seed`."])
    if executor is not None and "threads" in plan.options:
        warn(["a sweep on an executor has no use for `threads`."])

    batches: list[Rows] = []
    try:
        with listening(progress) as listener:
            if executor is None:
                made, interruption = engine.run(listener)
                batches.append(plan.portable(Rows(*made)))
                if interruption is not None:
                    raise interruption
            else:
                with connected(executor) as workers:
                    spread(plan.with_files(engine), engine.size(), workers, batches.append, listener)
    except BaseException as error:
        raise_with(error, Sweep(plan, engine, joined(batches)))
    rows = joined(batches)
    warn(rows.warnings)
    if rows.failures:
        warn([f"{len(rows.failures)} of {len(rows.runs)} runs failed. The first: {rows.failures[min(rows.failures)]}"])
    unstopped = len(rows.runs) - len(rows.failures) - len(rows.stopped)
    if engine.has_stop() and unstopped:
        warn([f"the scene's stop did not fire in {unstopped} of {len(rows.runs)} runs, which ended at `until`."])
    return Sweep(plan, engine, rows)


def _text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _values(name: str, values: Any) -> str:
    if isinstance(values, str):
        return values
    if isinstance(values, list | tuple) and any(isinstance(value, str | os.PathLike) for value in values):
        return ",".join(map(str, values))
    return ",".join(map(repr, vector(f"vary['{name}']", values).tolist()))
