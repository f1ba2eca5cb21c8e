"""Models from other tools, and FMI units for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hooke import _core
from hooke._errors import Problem, warn
from hooke._options import FilePath, Names, Quantity, RunOptions, names, quantity, run_options
from hooke._scene import Scene, own_copy

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Imported:
    """A scene that was made from another tool's files, and how it differs from them."""

    scene: Scene
    left_out: list[Problem]
    """What the files have and the scene does not."""
    assumed: list[Problem]
    """What the scene needs and the files do not say."""
    parts: list[str] = field(default_factory=list)
    """The parts of a JBeam vehicle that were taken."""


def import_model(
    file: FilePath,
    /,
    *more: FilePath,
    up: str | None = None,
    scale: Quantity | None = None,
    as_: str | None = None,
    pin: str | Iterable[int] | None = None,
    mass: Quantity | None = None,
    stiffness: Quantity | None = None,
    parts: Names | None = None,
    base: str | None = None,
    pose: Mapping[str, Quantity] | None = None,
    hold: bool = False,
    velocity: Iterable[Quantity] = (),
) -> Imported:
    """Makes a scene of an OBJ mesh, tables of nodes and members, JBeam files or a URDF robot, as `hooke import` does.

    Args:
        up: "x", "y" or "z". Gravity acts against it.
        scale: what 1 in a coordinate stands for, such as "1 mm".
        as_: for OBJ, "cloth" or "shell". By default a closed surface is a shell.
        pin: for OBJ, "top", "corners", "none", or vertices by their numbers from 1.
        mass: for OBJ, of the whole; for tables, of each node that has none.
        stiffness: for OBJ, of each edge; for tables, of each member that has none.
        parts: for JBeam, parts in place of their slots' defaults; with the main part, the only ones. A .pc file among
            the files chooses parts too.
        base: for URDF, "fixed" to the world, by default, or "free" on a ground.
        pose: for URDF, the joints' values at which it is drawn.
        hold: for URDF, each joint follows a parameter of its own name, and its `effort` is what holds it.
        velocity: with which all that is not fixed starts: a value for each axis.
    """

    def optional(name: str, value: Quantity | None, unit: str) -> float | None:
        return None if value is None else quantity(name, value, unit)

    text, left_out, assumed, warnings, taken = _core.import_model(
        [Path(one) for one in (file, *more)],
        up or "",
        optional("scale", scale, "m"),
        as_ or "",
        "" if pin is None else pin if isinstance(pin, str) else ",".join(map(str, pin)),
        optional("mass", mass, "kg"),
        optional("stiffness", stiffness, "N/m"),
        names(parts),
        base or "",
        list(pose or {}),
        [str(value) for value in (pose or {}).values()],
        bool(hold),
        [quantity("velocity", component, "m/s") for component in velocity],
    )
    warn(warnings)
    return Imported(Scene.parse(text, name=f"{Path(file).stem} (imported)"), left_out, assumed, taken)


def export_fmu(scene: Scene, file: FilePath, *, inputs: Names | None = None, **options: "Unpack[RunOptions]") -> None:
    """Writes an FMI 2.0 co-simulation unit, whose outputs are the recorded ones.

    The scene's parameters are the unit's, but for those named in `inputs`, which become its input ports.
    The options take the place of the scene's `run` and `record`, as they do in `run`.
    """
    scene = own_copy(scene)
    path = Path(file).absolute()
    warn(_core.export_fmu(scene._for_engine(), run_options(options), names(inputs), path, [scene._own_file()]))
