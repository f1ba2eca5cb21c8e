"""Units from `hooke export`, validated and run by FMPy."""

import csv
import io
import json
import math
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fmpy
import numpy as np
import pytest
from fmpy.fmi1 import FMICallException
from fmpy.simulation import instantiate_fmu
from fmpy.validation import validate_fmu

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOOKE_PROGRAM", ROOT / "build/hooke")).resolve()


def oscillator(**more):
    """m.x is 1 + reach·cos(√k·t) while nothing pushes."""
    return {
        "hooke": 2,
        "dimensions": 1,
        "parameters": {"k": "0.1 kN/m", "reach": 0.1, "push": 0},
        "parts": [
            {"type": "particle", "id": "m", "mass": 1, "position": ["1 + reach"]},
            {"type": "spring", "id": "coil", "a": [0], "b": "m", "stiffness": "k", "rest_length": 1},
            {"type": "force", "on": "m", "force": ["push"]},
        ],
        "run": {"until": 1, "sample": 0.125, "tolerance": 1e-9},
        "record": ["m.x", "m.ax", "coil.force"],
        **more,
    }


def hooke(*words, status=0):
    done = subprocess.run([PROGRAM, *words], capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr if status else done.stdout


@pytest.fixture
def export(tmp_path):
    def make(scene, *options):
        if isinstance(scene, dict):
            (tmp_path / "scene.json").write_text(json.dumps(scene))
            scene = tmp_path / "scene.json"
        hooke("export", scene, "--fmu", tmp_path / "unit.fmu", *options)
        return str(tmp_path / "unit.fmu")

    return make


class Instance:
    def __init__(self, folder, **inputs):
        description = fmpy.read_model_description(folder)
        self.description = description
        self.references = {variable.name: variable.valueReference for variable in description.modelVariables}
        self.unit = instantiate_fmu(folder, description)
        self.begin(**inputs)

    def begin(self, **inputs):
        self.unit.setupExperiment()
        self.unit.enterInitializationMode()
        self.get(self.description.outputs[0].variable.name)
        self.set(**inputs)
        self.unit.exitInitializationMode()

    def get(self, name):
        return self.unit.getReal([self.references[name]])[0]

    def set(self, **inputs):
        self.unit.setReal([self.references[name] for name in inputs], list(inputs.values()))

    def go(self, start, end, steps=10, **inputs):
        size = (end - start) / steps
        for step in range(steps):
            self.set(**inputs)
            self.unit.doStep(start + step * size, size)
        return self.get("m.x")


@pytest.fixture
def start(export, tmp_path):
    """Makes instances of one unit, from one copy of its library."""
    folder, made = str(tmp_path / "unpacked 100% é"), []

    def make(scene, *options, **inputs):
        if not made:
            fmpy.extract(export(scene, *options), folder)
        made.append(Instance(folder, **inputs))
        return made[-1]

    yield make
    for instance in made:
        instance.unit.freeInstance()


def test_the_description_is_valid_and_has_units(export):
    name = '<a> & "b" é\x01'
    scene = oscillator(name=name, record=["m.ax", f"{name}.x", "m.ax"])
    scene["parts"].append({"type": "anchor", "id": name})
    unit = export(scene, "--input", "push")
    assert validate_fmu(unit) == []
    description = fmpy.read_model_description(unit)
    assert description.modelName == name[:-1] + " "
    assert [(v.name, v.causality, v.variability, v.unit, v.start) for v in description.modelVariables] == [
        ("k", "parameter", "tunable", "N/m", "100"),
        ("reach", "parameter", "fixed", None, "0.1"),
        ("push", "input", "continuous", "N", "0"),
        ("m.ax", "output", "continuous", "m/s2", None),
        (name[:-1] + " .x", "output", "continuous", "m", None),
    ]
    stiffness = description.unitDefinitions[0].baseUnit
    assert (stiffness.kg, stiffness.m, stiffness.s) == (1, 0, -2)
    assert fmpy.simulate_fmu(unit)["m.ax"][0] == pytest.approx(-10)


def test_the_library_shows_only_the_standard_and_needs_only_the_c_library(export, tmp_path):
    library = Path(fmpy.extract(export(oscillator()), tmp_path / "unit")) / "binaries/linux64/scene.so"
    shown = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True).split()
    assert len(shown) == 34 and all(name.startswith("fmi2") for name in shown)
    needed = re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", library], text=True))
    assert needed and all(re.match(r"lib(c|m|pthread|dl)\.so|ld-linux", name) for name in needed)


def test_a_unit_gives_a_bodys_orientation(export):
    body = {"type": "body", "id": "b", "mass": 1, "shape": {"sphere": 1}}
    parts = [body, {"type": "force", "on": "b", "torque": [0, "push", 0]}]
    unit = export(oscillator(dimensions=3, parts=parts, parameters={"push": 0.4}, record=["b.pitch", "b.qy"]))
    last = fmpy.simulate_fmu(unit)[-1]
    assert (last["b.pitch"], last["b.qy"]) == pytest.approx((0.5, math.sin(0.25)))


def stiff():
    scene = oscillator(run={"until": 1})
    scene["parts"] += [
        {"type": "particle", "id": "tip", "mass": 1e-6, "position": [2]},
        {"type": "spring", "a": "m", "b": "tip", "stiffness": 1e9, "damping": 100},
    ]
    return scene


@pytest.mark.parametrize("step", [0.001, 0.37, 1])
@pytest.mark.parametrize(
    "scene",
    [
        stiff(),
        oscillator(changes=[{"at": 0.3, "set": {"k": 400}}]),
        oscillator(run={"until": 1, "method": "verlet", "step": 0.003}),
        ROOT / "examples/bouncing-elastic.json",
    ],
    ids=["stiff", "change", "verlet", "elastic"],
)
def test_results_are_those_of_hooke_run_at_any_step(export, tmp_path, scene, step):
    result = fmpy.simulate_fmu(export(scene, "--until", "1"), output_interval=step)
    source = scene if isinstance(scene, Path) else tmp_path / "scene.json"
    header, *rows = csv.reader(io.StringIO(hooke("run", source, "--until", "1", "--sample", str(step))))
    for name, expected in zip(["time", *header[1:]], np.array(rows, float).T, strict=True):
        # In the stiff spring, a position's last bit is worth 2e-7 N.
        rounding = 1e-6 if name == "m.ax" else 0
        np.testing.assert_allclose(result[name], expected, rtol=0, atol=rounding + 1e-9 * max(1, *abs(expected)))


def test_tables_and_meshes_travel_with_it(export, tmp_path):
    (tmp_path / "data").mkdir()
    files = {"data/push.csv": "0,0\n1,6\n", "nodes.csv": "id,x,mass\n1,0,1\n2,1,2\n", "links.csv": "a,b\n1,2\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    mesh = {"type": "mesh", "id": "pair", "nodes": "nodes.csv", "links": "links.csv", "link": {"stiffness": 9}}
    parts = [mesh, {"type": "force", "on": "pair_1", "force": ["ramp(t)"]}]
    tables = {"ramp": {"file": str(tmp_path / "data/push.csv")}}
    unit = export(oscillator(parts=parts, tables=tables, parameters={}, record=["momentum.x"]))
    for name in files:
        (tmp_path / name).unlink()
    assert fmpy.simulate_fmu(unit)["momentum.x"][-1] == pytest.approx(3)


@pytest.mark.parametrize("name", ["a step.AT2", "a step.AT2.txt"])
def test_a_ground_motion_travels_with_it(export, tmp_path, name):
    record = tmp_path / name
    record.write_text("A\nB\nACCELERATION IN UNITS OF G\nNPTS= 3, DT= 1.0 SEC\n0.5 0.5 0.5\n")
    parts = [{"type": "anchor", "id": "floor", "acceleration": ["quake(t)"]}]
    unit = export(oscillator(parts=parts, tables={"quake": {"file": record.name}}, parameters={}, record=["floor.x"]))
    record.unlink()
    assert fmpy.simulate_fmu(unit, stop_time=2)["floor.x"][-1] == pytest.approx(9.80665)


def test_values_act_at_the_start_and_in_the_run_until_a_reset(start, capfd):
    one = start(oscillator(), "--input", "push", reach=0.2)
    assert one.go(0, math.pi / 10) == pytest.approx(0.8, abs=1e-8)
    one.set(push=30, reach=0.2)
    assert one.get("m.ax") == pytest.approx(50, abs=1e-5)
    assert one.go(math.pi / 10, 1) == pytest.approx(1.3 + 0.5 * math.cos(10), abs=1e-7)
    with pytest.raises(FMICallException):
        one.set(reach=5)
    assert "read only at the start" in capfd.readouterr().out
    one.unit.reset()
    one.begin()
    assert one.go(0, 1) == pytest.approx(1 + 0.1 * math.cos(10), abs=1e-8)


def test_a_host_that_gives_every_port_zero_leaves_the_parameters_alone(export):
    for options in ([], ["--input", "push"]):
        unit = export(oscillator(), *options)
        assert validate_fmu(unit) == []
        ports = [item.name for item in fmpy.read_model_description(unit).modelVariables if item.causality == "input"]
        assert ports == options[1:]
        zeros = np.array([(0,) * (1 + len(ports))] * 2, dtype=[(name, float) for name in ["time", *ports]])
        assert fmpy.simulate_fmu(unit, input=zeros)["m.x"][-1] == pytest.approx(1 + 0.1 * math.cos(10), abs=1e-8)


def test_an_input_must_be_a_parameter_that_acts_in_the_run(tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(oscillator()))
    words = ["export", tmp_path / "scene.json", "--fmu", tmp_path / "unit.fmu", "--input"]
    assert "Did you mean 'push'" in hooke(*words, "k,psuh", status=2)
    assert "nothing uses 'reach' during the run" in hooke(*words, "reach", status=2)


def test_an_input_follows_no_other_parameter(start):
    scene = oscillator(parameters={"k": 100, "reach": 0, "push": "k/50"})
    assert start(scene, "--input", "push", k=200, push=2).get("m.ax") == pytest.approx(2)


def test_inputs_hold_from_the_start_time(export):
    push = np.array([(0.5, 7), (1, 7)], dtype=[("time", float), ("push", float)])
    first = fmpy.simulate_fmu(export(oscillator(), "--input", "push"), start_time=0.5, input=push)[0]
    assert (first["m.x"], first["m.ax"]) == pytest.approx((1 + 0.1 * math.cos(5), 7 - 10 * math.cos(5)), abs=1e-6)


def driven(link, **more):
    """A base that moves at `speed` holds a mass, which `push` acts on, by a link of this type."""
    return oscillator(
        parameters={"k": 100, "speed": 0.3, "push": 2, "twice": "2*push", "gain": 1},
        parts=[
            {"type": "anchor", "id": "base", "velocity": ["gain*speed"]},
            {"type": "particle", "id": "m", "mass": 1, "position": [1]},
            {"type": "spring", "id": "coil", "a": [2], "b": "m", "stiffness": "k", "rest_length": 0.9, "damping": 1},
            {"type": "force", "id": "hand", "on": "m", "force": ["twice"]},
            {"id": "link", "a": "base", "b": "m", **link},
        ],
        record=["m.x", "m.vx", "m.ax", "base.x", "base.vx", "base.fx", "coil.force", "link.force", "hand.force"],
        **more,
    )


def dependencies(unknowns):
    return {unknown.variable.name: {known.name for known in unknown.dependencies} for unknown in unknowns}


def test_states_depend_on_no_input(export):
    unit = export(driven({"type": "damper", "damping": 3}), "--input", "push,speed")
    description = fmpy.read_model_description(unit)
    declared = dependencies(description.outputs)
    assert [declared[name] for name in ("m.x", "m.vx", "base.x")] == [set()] * 3
    assert declared["link.force"] == declared["base.vx"] == {"speed"}
    assert declared["m.ax"] == {"push", "speed"}
    assert "push" not in dependencies(description.initialUnknowns)["m.x"]


@pytest.mark.parametrize(
    "scene",
    [
        driven({"type": "damper", "damping": 3}),
        driven({"type": "rod"}),
        driven({"type": "rod"}, run={"method": "realtime"}),
        driven({"type": "spring", "stiffness": 9}, run={"method": "verlet", "step": 0.003}),
        driven({"type": "spring", "stiffness": 9}, run={"start": "equilibrium"}),
        driven({"type": "rod"}, changes=[{"when": "hand.force > 5", "set": {"gain": 2}}]),
    ],
    ids=["damper", "rod", "realtime", "verlet", "equilibrium", "change"],
)
def test_whatever_responds_at_once_is_declared(start, scene):
    first = start(scene, "--input", "k,speed,push")
    in_run, at_start = dependencies(first.description.outputs), dependencies(first.description.initialUnknowns)
    for name, value in {"k": 150, "speed": 0.7, "push": 3}.items():
        other = start(scene, **{name: value})
        for output in (output for output in at_start if name not in at_start[output]):
            assert other.get(output) == pytest.approx(first.get(output), abs=1e-9), (name, output)
        other = start(scene)
        other.go(0, 0.25)
        before = {output: other.get(output) for output in in_run if name not in in_run[output]}
        other.set(**{name: value})
        assert {output: other.get(output) for output in before} == pytest.approx(before, abs=1e-9), name


def test_setting_an_input_to_its_value_disturbs_nothing(start):
    scene = oscillator(changes=[{"at": 0.3, "set": {"k": 400}}])
    assert start(scene).go(0, 1, 16, k=100, push=0) == start(scene).go(0, 1, 1)


def test_instances_run_side_by_side(start):
    rates = [3, 10]
    instances = [start(oscillator(), k=rate**2) for rate in rates]
    with ThreadPoolExecutor() as pool:
        ends = list(pool.map(lambda one: one.go(0, 2, 500), instances))
    assert ends == pytest.approx([1 + 0.1 * math.cos(2 * rate) for rate in rates], abs=1e-8)


@pytest.mark.parametrize("scene", [oscillator(), stiff()], ids=["soft", "stiff"])
def test_a_restored_state_repeats_the_run_even_after_a_failure(start, scene):
    one = start(scene)
    one.go(0, 0.33, push=2)
    state = one.unit.getFMUstate()
    first = one.go(0.33, 1)
    with pytest.raises(FMICallException):
        one.set(push=7, k=-1)
    with pytest.raises(FMICallException):
        one.get("m.x")
    for reset in (False, True):
        if reset:
            one.unit.reset()
        one.unit.setFMUstate(state)
        assert one.get("push") == 2
        assert one.go(0.33, 1) == pytest.approx(first, abs=1e-6)
    one.unit.freeFMUstate(state)


def serialised(instance):
    state = instance.unit.getFMUstate()
    data = instance.unit.serializeFMUstate(state)
    instance.unit.freeFMUstate(state)
    return data


def take_up(instance, data):
    state = instance.unit.deSerializeFMUstate(data)
    instance.unit.setFMUstate(state)
    instance.unit.freeFMUstate(state)


@pytest.mark.parametrize("start_at", ["as_drawn", "equilibrium"])
def test_a_serialised_state_goes_on_in_another_instance(start, start_at):
    scene = oscillator(changes=[{"at": 0.2, "set": {"k": "2*k"}}, {"at": 0.7, "set": {"k": "k + 50"}}])
    scene["run"]["start"] = start_at
    del scene["parts"][1]["rest_length"]  # so that the model depends on how the run began
    one, other = start(scene, "--input", "push", reach=0.3, k=80), start(scene, k=5)
    assert one.description.coSimulation.canSerializeFMUstate
    one.go(0, 0.33, push=2)
    take_up(other, serialised(one))
    assert [other.get(name) for name in ("reach", "k", "push")] == [0.3, 80, 2]
    assert other.go(0.33, 0.5) == pytest.approx(one.go(0.33, 0.5), abs=1e-8)
    third = start(scene)
    take_up(third, serialised(other))
    assert third.go(0.5, 1, push=9) == pytest.approx(one.go(0.5, 1, push=9), abs=1e-8)


@pytest.mark.parametrize("name", ["two-stage-rocket", "rover", "torn-flag", "toppling-tower", "breaking-bridge"])
def test_serialising_loses_nothing_of_a_saved_state(start, name):
    one, other = (start(ROOT / f"examples/{name}.json") for _ in range(2))
    time = float(one.description.defaultExperiment.stopTime) / 4
    one.unit.doStep(0, time)
    take_up(other, serialised(one))
    one.unit.setFMUstate(one.unit.getFMUstate())
    for instance in (one, other):
        instance.unit.doStep(time, time / 2)
    assert [other.get(name) for name in other.references] == [one.get(name) for name in one.references]


def test_a_state_from_before_the_run_is_serialised_too(start):
    one, other = start(oscillator()), start(oscillator())
    one.unit.reset()
    one.set(reach=0.2)
    take_up(other, serialised(one))
    other.begin()
    assert other.go(0, 1) == pytest.approx(1 + 0.2 * math.cos(10), abs=1e-8)


def test_damaged_bytes_and_another_units_are_refused(start, export, tmp_path, capfd):
    one = start(oscillator())
    one.go(0, 0.5)
    data = serialised(one)
    stranger = Instance(fmpy.extract(export(oscillator(), "--set", "k=7"), str(tmp_path / "stranger")))
    cases = [(serialised(stranger), "another unit's"), (data + b"\0", "damaged")]
    for at in range(0, len(data), 7):
        cases += [(data[:at], "damaged"), (data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], "damaged")]
    for damaged, reason in cases:
        with pytest.raises(FMICallException):
            one.unit.deSerializeFMUstate(damaged)
        assert reason in capfd.readouterr().out
    take_up(one, data)
    assert one.go(0.5, 1) == pytest.approx(1 + 0.1 * math.cos(10), abs=1e-8)


def test_a_unit_has_the_engines_that_are_beside_this_systems(export, tmp_path, monkeypatch):
    for name in ("engine", "hooke-fmu.dll"):
        (tmp_path / name).write_text(name)
    monkeypatch.setenv("HOOKE_FMU_RUNTIME", str(tmp_path / "engine"))
    binaries = Path(fmpy.extract(export(oscillator()), tmp_path / "unit")) / "binaries"
    found = {file.relative_to(binaries).as_posix(): file.read_text() for file in binaries.rglob("*.*")}
    assert found == {"linux64/scene.so": "engine", "win64/scene.dll": "hooke-fmu.dll"}


def test_the_clock_is_the_scenes(export):
    unit = export(oscillator(changes=[{"when": "m.x < 1", "stop": True}]))
    result = fmpy.simulate_fmu(unit, start_time=0.1, output_interval=0.05)
    assert result["time"] == pytest.approx([0.1, 0.15, math.pi / 20])
    assert result["m.x"] == pytest.approx(1 + 0.1 * np.cos(10 * result["time"]), abs=1e-8)
    for start_time in (-1, 0.5):
        with pytest.raises(FMICallException):
            fmpy.simulate_fmu(unit, start_time=start_time)


def test_failures_are_errors_with_a_reason(start, capfd):
    scene = oscillator()
    scene["parts"][2]["force"] = ["sqrt(0.5 - t) + push"]
    for act, reason in (
        (lambda one: one.go(0, 1), "at t = 0.5"),
        (lambda one: one.go(0.2, 0.3), "the unit is at 0 s"),
        (lambda one: one.set(push=math.nan), "not a number"),
    ):
        with pytest.raises(FMICallException) as failure:
            act(start(scene))
        assert failure.value.status == 3
        assert reason in capfd.readouterr().out


def test_a_bad_scene_writes_no_unit(tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps(oscillator(record=["nobody.x"])))
    assert "scene.json:1:" in hooke("export", scene, "--fmu", tmp_path / "unit.fmu", status=2)
    assert not (tmp_path / "unit.fmu").exists()
    hooke("export", scene, "--record", "m.x", "--fmu", scene, status=2)
    assert json.loads(scene.read_text())["hooke"] == 2
