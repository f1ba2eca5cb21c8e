"""Simulate masses, springs and the machines made of them.

>>> import hooke
>>> scene = hooke.Scene(dimensions=1, gravity=[-9.81])
>>> bob = scene.add.particle("bob", mass="250 g", position=[-0.5])
>>> coil = scene.add.spring("coil", a=[0], b=bob, stiffness="40 N/m")
>>> hooke.run(scene, until=1, sample=0.1)["bob.x"].shape
(11,)

Start from `Scene`, then `run` it, step it with a `Simulation`, or analyse it with `statics`, `modes`, `response`,
`random_response`, `sweep`, `optimise` or `fit`. Numbers are SI, and angles are in radians.
"""

from pathlib import Path as _Path

from hooke import _core
from hooke._errors import InputError, Problem, SceneWarning, SolverError
from hooke._exchange import Imported, export_fmu, import_model
from hooke._fit import Fit, fit
from hooke._linear import Equilibrium, Modes, Response, modes, response, statics
from hooke._optimise import Optimum, optimise
from hooke._options import RunOptions
from hooke._oscillator import Oscillator
from hooke._pose import Pose, Surface
from hooke._random import RandomResponse, random_response
from hooke._report import Report
from hooke._run import Event, Peak, Result, run
from hooke._scene import Scene
from hooke._simulation import Simulation, Snapshot
from hooke._spectrum import Spectra, Spectrum, spectra, spectrum
from hooke._sweep import Sweep, sweep
from hooke._table import Table

__all__ = [
    "Equilibrium",
    "Event",
    "Fit",
    "Imported",
    "InputError",
    "Modes",
    "Optimum",
    "Oscillator",
    "Peak",
    "Pose",
    "Problem",
    "RandomResponse",
    "Report",
    "Response",
    "Result",
    "RunOptions",
    "Scene",
    "SceneWarning",
    "Simulation",
    "Snapshot",
    "SolverError",
    "Spectra",
    "Spectrum",
    "Surface",
    "Sweep",
    "Table",
    "export_fmu",
    "fit",
    "import_model",
    "modes",
    "optimise",
    "random_response",
    "response",
    "run",
    "spectra",
    "spectrum",
    "statics",
    "sweep",
]
__version__ = _core.version()

_core.set_program_folder(_Path(__file__).absolute().parent / "bin")

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
