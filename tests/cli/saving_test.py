"""Every command that saves a file keeps its inputs, and keeps the old file until the new one is whole."""

import math
import os
import resource
import signal
import stat
import unittest
from pathlib import Path

from harness import HUNG, ROOT, ProgramTest, oscillator, posix_only, table

FIT = "fit scene.json --data data.csv --match m.x=x --free k"
RESPONSE = "response scene.json --input push --at 1,2"
SWEEP = "sweep scene.json --vary k=1,2"
# Each is followed by a file, which it replaces whole.
SAVING = [
    *(f"run scene.json {option}" for option in ("--peaks", "--stats", "--report", "--checkpoint")),
    *(f"statics scene.json {option}" for option in ("--out", "--save", "--report")),
    *(f"modes scene.json {option}" for option in ("--out", "--shapes", "--report")),
    *(f"{RESPONSE} {option}" for option in ("--out", "--report")),
    *(f"spectrum data.csv {option}" for option in ("--out", "--report")),
    *(f"{FIT} {option}" for option in ("--out", "--residuals", "--report")),
    f"{SWEEP} --report",
    "export scene.json --fmu",
    "edit scene.json --out",
    "import mesh.obj --out",
]
STREAMING = ["run scene.json --out", "run scene.json --events", f"{SWEEP} --out"]


class Saving(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        push = {"type": "force", "on": "m", "force": ["push + 0*load(t)"]}
        self.save(oscillator(push, parameters={"k": 100, "push": 0}, tables={"load": {"file": "load.csv"}}))
        self.write("load.csv", "t,f\n0,0\n1,1\n")
        self.write("data.csv", "t,x\n" + "".join(f"{i / 20},{1 + 0.1 * math.cos(i / 2)}\n" for i in range(20)))
        self.write("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("old", "kept")

    def launch_options(self, options):
        # The pages' unbuilt templates will do, and need no Node.
        return super().launch_options({"env": os.environ | {"HOOKE_PAGES": str(ROOT / "editor")}, **options})

    def assert_harmless(self, command: str, file: str, status: int, **options) -> str:
        with self.subTest(f"{command} {file}"):
            before = {path.name: path.read_bytes() for path in self.folder.iterdir()}
            message = self.hooke(*command.split(), file, status=status, **options).stderr
            self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()}, before)
            return message
        return ""

    @posix_only
    def test_a_disk_that_fills_leaves_the_old_file_and_no_other(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        for command in SAVING:
            self.assertIn("cannot write 'old'", self.assert_harmless(command, "old", 1, preexec_fn=limit))

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_a_full_disk_is_status_1(self) -> None:
        for command in SAVING + STREAMING:
            self.assertIn("cannot write '/dev/full'", self.assert_harmless(command, "/dev/full", 1))

    def test_bad_input_leaves_the_old_file(self) -> None:
        for name in ("scene.json", "data.csv", "mesh.obj"):
            self.write(name, "{")
        for command in SAVING + STREAMING:
            self.assert_harmless(command, "old", 2)

    def test_a_scene_that_cannot_start_leaves_the_old_file(self) -> None:
        self.save(oscillator({"type": "force", "on": "m", "force": ["sqrt(-1 - t)"]}, record=["m.ax"]))
        for command in SAVING + STREAMING:
            if command.startswith("run"):
                self.assert_harmless(command, "old", 3)

    def test_no_input_is_overwritten_under_any_name(self) -> None:
        (self.folder / "soft").symlink_to("load.csv")
        os.link(self.folder / "load.csv", self.folder / "hard")
        for command in SAVING + STREAMING:
            inputs = [word for word in command.split() if (self.folder / word).exists()]
            for name in inputs + (["soft", "hard"] if "scene.json" in inputs else []):
                self.assertIn("input", self.assert_harmless(command, name, 2))

    @posix_only
    def test_a_saved_file_keeps_its_permissions_and_links(self) -> None:
        (self.folder / "old").chmod(0o640)
        (self.folder / "soft").symlink_to("old")
        self.hooke("statics", "scene.json", "--out", "soft")
        self.assertAlmostEqual(float(table(self.read("old"))[0]["value"]), 1)
        self.assertTrue((self.folder / "soft").is_symlink())
        self.assertEqual(stat.S_IMODE((self.folder / "old").stat().st_mode), 0o640)

    def test_a_closed_pipe_is_quiet(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        commands = [
            "run scene.json",
            "statics scene.json",
            "modes scene.json",
            "spectrum data.csv",
            FIT,
            RESPONSE,
            SWEEP,
        ]
        for command in [*commands, "check scene.json", "import mesh.obj --out -", "schema", "parts", "examples"]:
            self.assertEqual(self.hooke(*command.split(), stdout=writer, status=1).stderr, "", command)

    def test_an_interrupted_sweep_leaves_whole_rows(self) -> None:
        process = self.start("sweep", "scene.json", "--random", "k=uniform(1,2)", "--runs", "1e9")
        text = process.stdout.readline() + process.stdout.readline()
        process.send_signal(signal.SIGINT)
        text += process.stdout.read()
        self.assertEqual(process.wait(HUNG), 130)
        self.assertTrue(text.endswith("\n"))
        self.assertEqual({row["status"] for row in table(text)}, {"ok"})


if __name__ == "__main__":
    unittest.main()
