import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from pytest import approx

import hooke


@pytest.fixture
def buffer():
    scene = hooke.Scene(dimensions=1, parameters={"k": {"value": 5e4, "min": 500, "max": 1e5}, "push": 0})
    scene.add.particle("m", mass=2, position=[1], velocity=[3])
    scene.add.spring("s", a=[0], b="m", stiffness="k")
    scene.add.force(on="m", force=["push"])
    return scene


def test_optimise(buffer):
    best = hooke.optimise(buffer, free="k", minimise="max(s.force)", subject_to="max(s.extension) <= 50 mm", until=0.2)
    assert (best["k"], best["max(s.force)"], best.units["k"]) == (approx(7200, 1e-4), approx(360, 1e-4), "N/m")
    assert hooke.modes(best.scene)["frequency_hz"] == approx([60 / (2 * np.pi)], 1e-4)
    assert best.runs["max(s.force)"][best.runs["is feasible"]].min() == best["max(s.force)"]
    assert len(best.plot().axes) == 2
    with pytest.raises(hooke.SolverError, match="nearest") as raised:
        hooke.optimise(buffer, free="k", maximise="static(k)", subject_to="frequency(1) <= 1")
    assert raised.value.result["k"] == approx(500)


def test_random_response(buffer):
    buffer.add.damper(a=[0], b="m", damping=10)
    shaken = hooke.random_response(buffer, "push", ([0, 1e4], [2, 2]), record="m.x, 2*atan2(m.x - 1, 1)")
    assert shaken.rms["m.x"] == approx(np.sqrt(2 / (4 * 5e4 * 10)), 1e-5)
    assert shaken.three_sigma["2*atan2(m.x - 1, 1)"] == approx(6 * shaken.rms["m.x"])
    assert shaken["frequency_hz"][shaken["m.x"].argmax()] == approx(np.sqrt(2.5e4) / (2 * np.pi), 1e-2)
    assert len(shaken.plot().axes) == 2


def test_spectra():
    suite = hooke.spectra([([0, 0.1], [1, 1]), ([0, 0.1], [3, 3])], damping=0, periods=[1, 2])
    unit = 2 * np.sin(np.pi / np.array([10, 20]))
    assert suite.names == ["record_1", "record_2"]
    assert (suite["mean.psa"], suite["envelope.psa"]) == (approx(2 * unit), approx(3 * unit))
    assert len(suite.plot().axes[0].lines) == 4


def test_a_tables_files_go_to_the_workers(tmp_path):
    files = [tmp_path / "one.csv", tmp_path / "two.csv"]
    for size, file in enumerate(files, 1):
        file.write_text(f"t,f\n0,{size}\n1,{size}\n")
    scene = hooke.Scene(dimensions=1, tables={"load": {"file": str(files[0])}})
    scene.add.particle("m", mass=1)
    scene.add.force(on="m", force=["load(t)"])
    asked = {"vary": {"load": files}, "measure": "last(m.vx)", "until": 1}

    class Elsewhere(ProcessPoolExecutor):
        def submit(self, *arguments, **keywords):
            files[1].unlink(missing_ok=True)
            return super().submit(*arguments, **keywords)

    here = hooke.sweep(scene, **asked)
    assert hooke.run(pickle.loads(pickle.dumps(scene.copy(load=str(files[1])))), until=1)["m.x"][-1] == approx(1)
    with Elsewhere(1) as executor:
        there = hooke.sweep(scene, executor=executor, **asked)
    for rows in (here, there):
        assert list(rows["load"]) == [str(file) for file in files]
        assert rows["last(m.vx)"] == approx([1, 2])
    assert len(here.plot().axes) == 1
