"""Turns the arguments that many functions share into what the engine takes."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hooke import _core
from hooke._errors import InputError

Array: TypeAlias = NDArray[np.float64]
FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Quantity: TypeAlias = float | str

UNITS = {"until": "s", "sample": "s", "step": "s", "tolerance": "1"}


class RunOptions(TypedDict, total=False):
    """Keywords that override a scene's `run` and `record`. A time may be text, such as "40 ms"."""

    until: Quantity | None
    sample: Quantity | None
    method: str | None
    tolerance: Quantity | None
    step: Quantity | None
    start: str | None
    threads: int | None
    record: Names | None


def run_options(given: Mapping[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, value in given.items():
        if name not in RunOptions.__annotations__:
            known = list(RunOptions.__annotations__)
            advice = _core.suggestion(name, known) or f" The run's options are {', '.join(known)}."
            raise TypeError(f"there is no keyword '{name}'.{advice}")
        if value is None:
            continue
        if name in UNITS:
            options[name] = quantity(name, value, UNITS[name])
        elif name == "threads":
            options[name] = whole(name, value, 1, 1024)
        else:
            options[name] = names(value) if name == "record" else str(value)
    return options


def quantity(name: str, value: Quantity, unit: str) -> float:
    try:
        return _core.quantity(value, unit) if isinstance(value, str) else float(value)
    except InputError as error:
        raise InputError(f"{name}={value!r}: {error}") from None


def whole(name: str, value: int, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"{name}={value!r}: give a whole number from {least} to {most}.")
    return operator.index(value)


def names(given: Names | None) -> list[str]:
    """Text is a list with commas, as on the command line."""
    if given is None:
        return []
    return [str(name).strip() for name in (_core.pieces_of(given) if isinstance(given, str) else given)]


def vector(name: str, given: ArrayLike) -> Array:
    numbers = np.ascontiguousarray(given, dtype=np.float64)
    if numbers.ndim != 1 or numbers.size == 0:
        raise InputError(f"{name} has the shape {numbers.shape}. Give a list of numbers.")
    return numbers


def value_list(name: str, given: ArrayLike, unit: str) -> Array:
    """Numbers, or a range as the command line writes it."""
    try:
        return _core.value_list(given, unit) if isinstance(given, str) else vector("it", given)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def column_name(given: str | int | None) -> str:
    """A header, a number from 1, or the default."""
    return "" if given is None else str(given)
