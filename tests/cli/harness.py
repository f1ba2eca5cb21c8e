"""Runs the program that HOOKE_PROGRAM names, in a scratch folder."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOOKE_PROGRAM", ROOT / "build/hooke")).resolve()
SANITIZED = bool(os.environ.get("HOOKE_SANITIZERS"))
UNDER_WINE = PROGRAM.with_suffix(".exe").exists()
HUNG = 300  # seconds; only ends a test that would never finish

posix_only = unittest.skipIf(UNDER_WINE, "Windows has no such limits, devices, terminals or permissions")


def oscillator(*more_parts: dict[str, Any], **top_level: Any) -> dict[str, Any]:
    """With k = 100, m.x is 1 + 0.1·cos(10·t)."""
    return {
        "hooke": 1,
        "dimensions": 1,
        "parameters": {"k": 100},
        "parts": [
            {"type": "particle", "id": "m", "mass": 1, "position": [1.1]},
            {"type": "spring", "id": "coil", "a": [0], "b": "m", "stiffness": "k", "rest_length": 1},
            *more_parts,
        ],
        "run": {"until": 1, "sample": 0.25},
        "record": ["m.x"],
        **top_level,
    }


def table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.save(oscillator())

    def save(self, scene: dict[str, Any]) -> None:
        self.write("scene.json", json.dumps(scene, indent=1))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def launch_options(self, options: dict[str, Any]) -> dict[str, Any]:
        return {
            "cwd": self.folder,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            **options,
        }

    def hooke(self, *words: str, status: int = 0, **options: Any) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run([PROGRAM, *words], timeout=HUNG, check=False, **self.launch_options(options))
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def start(self, *words: str, **options: Any) -> "subprocess.Popen[str]":
        process = subprocess.Popen([PROGRAM, *words], **self.launch_options(options))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
