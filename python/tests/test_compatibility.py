"""The names and keywords of every release remain: see docs/compatibility.md."""

import inspect
import json
from contextlib import suppress
from pathlib import Path

import pytest

import hooke

SAVED = Path(__file__).parents[2] / "tests/saved"


def parameters_of(thing):
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(thing).parameters.values()
        named = [one for one in parameters if one.name != "self" and one.kind is not one.VAR_KEYWORD]
        return ["*" * (one.kind is one.KEYWORD_ONLY) + one.name for one in named]
    return []


def public_names():
    """Each with its parameters, of which those with a star are keywords only."""
    names = {}
    for name in hooke.__all__:
        thing = getattr(hooke, name)
        names[name] = parameters_of(thing)
        for base in getattr(thing, "__mro__", ()):
            if base.__module__.startswith("hooke"):
                for member in {*vars(base), *inspect.get_annotations(base)}:
                    if not member.startswith("_"):
                        names[f"{name}.{member}"] = parameters_of(getattr(thing, member, None))
    return names


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_the_released_names_and_keywords_remain(release):
    now = public_names()
    for name, written in json.loads((SAVED / f"python-{release}.json").read_text()).items():
        placed = [parameter for parameter in written.split() if not parameter.startswith("*")]
        assert now[name][: len(placed)] == placed, name
        assert {one.lstrip("*") for one in written.split()} <= {one.lstrip("*") for one in now[name]}, name
