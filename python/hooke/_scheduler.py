"""The client that `hooke sweep --scheduler` starts. cli/cluster.cpp is the other side, and writes the results.

Both ways go pairs of a name and a value, each ended by a zero byte: the request on standard input, and the rows on
descriptor 3. A row is any "place" and "warning", its "number"s, any "failure", "stopped" and lastly its "run".
An "error" ends the sweep.
"""

import logging
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, BinaryIO

import distributed  # noqa: F401  # the program takes a failed import to mean that Dask is not installed

from hooke import _core
from hooke._errors import InputError
from hooke._executors import connected, spread
from hooke._options import UNITS
from hooke._plan import Plan, Rows
from hooke._scene import Scene


def read_plan(request: dict[str, list[str]]) -> Plan:
    if request["version"] != [_core.version()]:
        raise InputError(f"{sys.executable} has Hooke {_core.version()}. Install {request['version'][0]} there too.")
    file = request["file"][0]
    scene = Scene.parse(request["text"][0], name=file) if request["text"] else Scene.load(file)
    scene._folder = Path(file).parent
    for setting in request["set"]:
        name, value = setting.split("=", 1)
        scene.set(**{name.strip(): value.strip()})
    options: dict[str, Any] = {name: float(value) for name in UNITS for value in request[name]}
    options |= {name: value for name in ("method", "start") for value in request[name]} | {"record": request["record"]}
    runs, seed = int(request["runs"][0]), int(request["seed"][0])
    return Plan(scene, request["vary"], request["random"], runs, seed, request["measure"], options)


def send(stream: BinaryIO, pairs: list[tuple[str, object]]) -> None:
    stream.write(b"".join(os.fsencode(f"{name}\0{str(value).replace(chr(0), '?')}\0") for name, value in pairs))
    stream.flush()


def pairs_of(rows: Rows, parameters: int) -> list[tuple[str, object]]:
    pairs: list[tuple[str, object]] = []
    for warning in rows.warnings:
        pairs += [
            ("place", warning.text.removesuffix(warning.message).removesuffix(": ")),
            ("warning", warning.message),
        ]
    stopped = set(rows.stopped.tolist())
    for run, numbers in zip(rows.runs.tolist(), rows.numbers.reshape(len(rows.runs), -1).tolist(), strict=True):
        pairs += [("number", number) for number in (numbers[:parameters] if run in rows.failures else numbers)]
        pairs += [("failure", rows.failures.get(run, "")), ("stopped", int(run in stopped)), ("run", run)]
    return pairs


def main() -> None:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    fields = [os.fsdecode(field) for field in sys.stdin.buffer.read().split(b"\0")]
    request: dict[str, list[str]] = defaultdict(list)
    for name, value in zip(fields[::2], fields[1::2], strict=False):
        request[name].append(value)
    with os.fdopen(3, "wb") as stream:
        try:
            plan = read_plan(request)
            engine = plan.prepare()
            parameters = len(engine.parameters())
            client: Any
            with connected(request["scheduler"][0]) as client:
                if not client.nthreads():
                    print("The cluster has no workers yet. Waiting for them.", file=sys.stderr, flush=True)
                spread(
                    plan.with_files(engine),
                    engine.size(),
                    client,
                    lambda rows: send(stream, pairs_of(rows, parameters)),
                    None,
                )
        except Exception as error:
            send(stream, [("error", " ".join(str(error).split()) or type(error).__name__)])
