"""The folders of the engine depend on each other in one direction, and its users see only the public headers."""

import posixpath
import re
import unittest
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Every folder of src. Each may include only those before it.
LAYERS = """
    system base math numeric geometry
    scene/text scene/json scene/units scene/expression scene/files scene
    model/elements model constraints collision collision/space contact contact/heap contact/particles
    solve/dynamics solve/formulas
    solve/integrators solve/integrators/tiled solve/integrators/tiled/kernel solve/integrators/adaptive
    solve/integrators/fixed solve/events solve/run
    analysis/statics analysis/linear analysis/spectrum
    compile parts parts/joints parts/nodes parts/springs parts/devices parts/generators
    io io/checkpoint io/results io/vtk io/report io/import io/import/jbeam io/fmu
    api api/reference api/analysis api/run studies studies/fit studies/optimise
""".split()  # noqa: SIM905
# What the order alone would allow. No part names a solver, and collision detection knows none.
SOLVERS = ("constraints", "collision", "contact", "solve", "analysis")
FORBIDDEN = {"compile": SOLVERS, "parts": SOLVERS, "collision": ("constraints",)}
MOST_FILES = 25
GENERATED = {"examples.inc"}


def includes(folder: str) -> Iterator[tuple[Path, str, bool]]:
    """Each file, what it includes, and whether that is in quotes."""
    for file in sorted((ROOT / folder).rglob("*")):
        if file.suffix in (".cpp", ".hpp", ".inc"):
            text = file.read_text(encoding="utf-8")
            for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', text, re.MULTILINE):
                yield file.relative_to(ROOT), name, bracket == '"'


def is_public(name: str) -> bool:
    return re.fullmatch(r"hooke/\w+\.hpp", name) is not None


class Layers(unittest.TestCase):
    def test_every_folder_is_a_layer_of_few_files(self) -> None:
        folders = Counter(file.parent.relative_to(ROOT / "src").as_posix() for file in (ROOT / "src").rglob("*.*"))
        self.assertEqual(set(folders), set(LAYERS))
        self.assertEqual({folder: count for folder, count in folders.items() if count > MOST_FILES}, {})

    def test_a_layer_includes_only_those_before_it(self) -> None:
        faults = []
        for file, name, quoted in includes("src"):
            if name.startswith(("hooke/", "hwy/", *GENERATED)) or not (quoted or (ROOT / "src" / name).is_file()):
                continue
            layer, used = file.parent.relative_to("src").as_posix(), posixpath.dirname(name)
            if used not in LAYERS[: LAYERS.index(layer) + 1] or used.startswith(FORBIDDEN.get(file.parts[1], ())):
                faults.append(f"{file} includes {name}")
        self.assertEqual(faults, [])

    def test_the_command_line_uses_only_the_public_headers(self) -> None:
        own = {path.name for path in (ROOT / "cli").iterdir()}
        faults = [
            f"{file} includes {name}"
            for file, name, quoted in includes("cli")
            if not (is_public(name) or name in own or (not quoted and re.fullmatch(r"((CLI|fmt|sys)/)?[\w.]+", name)))
        ]
        self.assertEqual(faults, [])

    def test_the_python_binding_uses_only_the_public_headers(self) -> None:
        faults = [
            f"{file} includes {name}"
            for file, name, quoted in includes("python")
            if not (is_public(name) or name == "binding.hpp" or (not quoted and re.match(r"nanobind/|\w+$", name)))
        ]
        self.assertEqual(faults, [])

    def test_the_runtime_of_units_uses_only_the_public_headers(self) -> None:
        own = {path.name for path in (ROOT / "fmu").iterdir()}
        self.assertEqual(
            [name for _, name, quoted in includes("fmu") if quoted and not (is_public(name) or name in own)], []
        )

    def test_public_headers_need_only_the_standard_library(self) -> None:
        faults = [
            f"{file} includes {name}"
            for file, name, quoted in includes("include")
            if not (is_public(name) or (not quoted and re.fullmatch(r"\w+", name)))
        ]
        self.assertEqual(faults, [])


if __name__ == "__main__":
    unittest.main()
