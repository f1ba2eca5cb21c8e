"""The response spectrum of a base's acceleration."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from hooke import _core, _plots
from hooke._errors import InputError, warn
from hooke._options import FilePath, Quantity, column_name, value_list, vector
from hooke._progress import Progress, listening
from hooke._records import naming_keywords, step, unit_text
from hooke._report import Reported
from hooke._table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Source: TypeAlias = FilePath | tuple[ArrayLike, ArrayLike]
UNITS = {"period": "s", "sd": "m", "psv": "m/s", "psa": "m/s^2", "sv": "m/s", "sa": "m/s^2"}


class Spectrum(Table, Reported):
    """A row for each "period", with the peaks of an oscillator that stands on the base.

    "sd" and "sv" are its displacement and velocity from the base, and "sa" its absolute acceleration. "psv" and "psa"
    are ω and ω² times "sd". A record that names no unit is taken to be in m/s².
    """

    def __init__(self, found: Mapping[str, Any]) -> None:
        super().__init__({name: found[name] for name in UNITS}, UNITS)
        self.description: str = found["description"]
        """The file's columns and units that were used."""
        self._make_page = partial(found["page"].make, "hooke.spectrum(…)")

    def plot(self, *columns: str) -> "Figure":
        """Plots these columns, or "psa", "psv" and "sd", against the periods above zero."""
        shown = self["period"] > 0
        curves = {name: self[name][shown] for name in columns or ("psa", "psv", "sd")}
        figure, panels = _plots.panels(len(curves), sharex=True)
        for axes, (name, curve) in zip(panels, curves.items(), strict=True):
            axes.semilogx(self["period"][shown], curve)
            axes.set_ylabel(_plots.label(name, self.units[name]))
        panels[-1].set_xlabel("period (s)")
        return figure


class Spectra(Table, Reported):
    """A row for each "period", then "NAME.sd", "NAME.psa" and so on for each record, for "mean" and for "envelope"."""

    def __init__(self, found: Mapping[str, Any]) -> None:
        self.names: list[str] = found["names"]
        """The records', as the columns have them."""
        each = dict(zip(self.names, found["each"], strict=True)) | {name: found[name] for name in ("mean", "envelope")}
        cells = [(name, quantity) for name in each for quantity in UNITS if quantity != "period"]
        super().__init__(
            {"period": found["mean"]["period"]} | {f"{name}.{one}": each[name][one] for name, one in cells},
            {"period": "s"} | {f"{name}.{one}": UNITS[one] for name, one in cells},
        )
        self._make_page = partial(found["page"].make, "hooke.spectra(…)")

    def plot(self, quantity: str = "psa") -> "Figure":
        """Plots the mean and the envelope of one quantity, over each record's in grey."""
        shown = self["period"] > 0
        figure, (axes,) = _plots.panels(1)

        def line(name: str, **style: Any) -> Any:
            return axes.semilogx(self["period"][shown], self[f"{name}.{quantity}"][shown], **style)[0]

        records = [line(name, color="0.7", linewidth=0.8) for name in self.names]
        lines = [line("mean", color="C0"), line("envelope", color="C3", linestyle="--"), records[0]]
        _plots.legend(axes, lines, ["mean", "envelope", "records"])
        axes.set(xlabel="period (s)", ylabel=_plots.label(quantity, UNITS[quantity]))
        return figure


def spectrum(
    record: Source,
    *,
    damping: float = 0.05,
    periods: ArrayLike | None = None,
    scale: float = 1.0,
    column: str | int | None = None,
    time: str | int | None = None,
    unit: str | None = None,
    time_unit: str | None = None,
    dt: Quantity | None = None,
    progress: Progress = False,
) -> Spectrum:
    """Finds the peaks of oscillators of many periods on a shaking base.

    Args:
        record: the base's acceleration: a PEER, ESM or CSV file, or a pair of arrays (times, accelerations).
        damping: the ratio to critical.
        periods: numbers, or a range such as "0.05:5:100:log". By default 100 that the record can excite.
        scale: multiplies the record, once it is in SI. If a header is in another unit, `unit` must be given too.
        column, time: a file's columns, by header or by number from 1. By default the time is the one headed so, and
            the acceleration the first after it.
        unit, time_unit: their units, such as "g" and "ms", in place of the file's. "1" means as written.
        dt: the step of a file without times.
    """
    seconds = np.empty(0) if periods is None else value_list("periods", periods, "s")
    with naming_keywords(), listening(progress) as listener:
        read = _read("record", record, column, time, unit, time_unit, dt)
        found = _core.spectrum(read, float(damping), seconds, float(scale), listener)
    _warn(found, damping)
    return Spectrum(found)


def spectra(
    records: Iterable[Source],
    *,
    damping: float = 0.05,
    periods: ArrayLike | None = None,
    scale: float = 1.0,
    column: str | int | None = None,
    time: str | int | None = None,
    unit: str | None = None,
    time_unit: str | None = None,
    dt: Quantity | None = None,
    progress: Progress = False,
) -> Spectra:
    """Finds the spectra of several records at the same periods, with their mean and their envelope.

    Each record and keyword is as for `spectrum`. Pairs of arrays are named "record_1", "record_2" and so on.
    """
    if isinstance(records, str | os.PathLike):
        raise InputError("give a list of records, or use `spectrum` for one.")
    seconds = np.empty(0) if periods is None else value_list("periods", periods, "s")
    with naming_keywords(), listening(progress) as listener:
        read = [_read(f"record_{n}", one, column, time, unit, time_unit, dt) for n, one in enumerate(records, 1)]
        found = _core.spectra(read, float(damping), seconds, float(scale), listener)
    _warn(found, damping)
    return Spectra(found)


def _read(
    name: str,
    record: Source,
    column: str | int | None,
    time: str | int | None,
    unit: str | None,
    time_unit: str | None,
    dt: Quantity | None,
) -> _core.Record:
    if isinstance(record, str | os.PathLike):
        units = unit_text(unit), unit_text(time_unit), step(dt)
        return _core.read_record(Path(record), column_name(column), column_name(time), *units)
    if len(record) != 2 or any(given is not None for given in (column, time, unit, time_unit, dt)):
        raise InputError("give a file, or else (times, accelerations) in SI, without columns, units or `dt`.")
    times, accelerations = vector("times", record[0]), vector("accelerations", record[1])
    if len(times) != len(accelerations):
        raise InputError(f"there are {len(times)} times and {len(accelerations)} accelerations. Give one for each.")
    return _core.record(name, times, accelerations)


def _warn(found: Mapping[str, Any], damping: float) -> None:
    warn(found["warnings"])
    if damping > 1:
        warn([f"damping={damping} is above critical. For {damping}%, give {damping / 100}."])
