"""The response to random vibration."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from hooke import _core, _plots
from hooke._errors import InputError, warn
from hooke._options import FilePath, Names, column_name, names, vector
from hooke._progress import Progress, listening
from hooke._records import naming_keywords, unit_text
from hooke._report import Reported
from hooke._scene import Scene, own_copy
from hooke._table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class RandomResponse(Table, Reported):
    """A row for each "frequency_hz", with each output's one-sided density. The rows crowd round each resonance."""

    def __init__(self, found: Mapping[str, Any], input: str) -> None:
        curves = found["curves"]
        super().__init__(
            {"frequency_hz": found["frequencies"]} | {name: density for name, _, _, density in curves},
            {"frequency_hz": "Hz"} | {name: f"({unit})^2/Hz" if unit else "" for name, unit, _, _ in curves},
        )
        self.rms: dict[str, float] = {name: rms for name, _, rms, _ in curves}
        """Of each output, about its value at rest."""
        self.three_sigma = {name: 3 * rms for name, rms in self.rms.items()}
        self.input_rms: float = found["input_rms"]
        self._make_page = partial(found["page"].make, f"hooke.random_response(scene, {input!r}, …)")

    def plot(self, *outputs: str) -> "Figure":
        """Plots the densities of these outputs, or all, on log-log axes."""
        curves = {name: self[name] for name in outputs or self.rms}
        figure, panels = _plots.panels(len(curves), sharex=True)
        for axes, (name, density) in zip(panels, curves.items(), strict=True):
            axes.semilogx(self["frequency_hz"], density)
            if (density > 0).any():
                axes.set_yscale("log", nonpositive="mask")
            axes.set_ylabel(_plots.label(name, self.units[name]))
        panels[-1].set_xlabel("frequency (Hz)")
        return figure


def random_response(
    scene: Scene,
    input: str,
    psd: FilePath | tuple[ArrayLike, ArrayLike],
    *,
    record: Names | None = None,
    column: str | int | None = None,
    unit: str | None = None,
    progress: Progress = False,
) -> RandomResponse:
    """Finds the recorded outputs' steady response to a small random input in the parameter `input`.

    Args:
        psd: its one-sided density: a CSV file, or a pair of arrays (frequencies in Hz, densities in SI). It is
            straight between its points on log-log axes, and zero outside them.
        column: a file's column of densities, by header or by number from 1. By default the second.
        unit: its unit, such as "g^2/Hz", in place of the file's. "1" means SI.
    """
    scene = own_copy(scene)
    with naming_keywords(), listening(progress) as listener:
        if isinstance(psd, str | os.PathLike):
            read = _core.read_psd(Path(psd), column_name(column), unit_text(unit))
        elif len(psd) != 2 or column is not None or unit is not None:
            raise InputError("give a file, or else (frequencies, densities) in SI, without a column or a unit.")
        else:
            read = _core.psd(vector("frequencies", psd[0]), vector("densities", psd[1]))
        found = _core.random_response(scene._for_engine(), input, read, names(record), listener)
    warn(found["warnings"])
    return RandomResponse(found, input)
