"""What `hooke run` writes, and what it leaves when things go wrong."""

import json
import math
import os
import pty
import resource
import signal
import unittest
from pathlib import Path

from harness import HUNG, SANITIZED, ProgramTest, oscillator, posix_only, table

SIDE_FILES = ["--events", "events.csv", "--peaks", "peaks.csv", "--stats", "stats.json"]
ENDLESS = ["run", "scene.json", "--until", "1e6", "--sample", "0.1"]
# So slow that it would take days to fill a buffer with rows.
SLOW = ["run", "scene.json", "--until", "1e4", "--sample", "1000", "--method", "rk4", "--step", "1e-6"]
EARLY_CHANGE = [{"id": "retune", "at": 0.0625, "set": {"k": 100}}]


class Results(ProgramTest):
    def test_rows_go_to_standard_output_and_a_summary_to_standard_error(self) -> None:
        done = self.hooke("run", "scene.json", "--set", "k=0.4 kN/m", "--record", "m.x,m.vx", "--tolerance", "1e-10")
        rows = table(done.stdout)
        self.assertEqual(list(rows[0]), ["t", "m.x", "m.vx"])
        self.assertEqual([row["t"] for row in rows], ["0", "0.25", "0.5", "0.75", "1"])
        self.assertAlmostEqual(float(rows[-1]["m.x"]), 1 + 0.1 * math.cos(20), places=7)
        self.assertRegex(done.stderr, r"^Ran to t = 1 s: 5 rows.*\n$")

    def test_times_take_units_and_expressions(self) -> None:
        rows = table(self.hooke("run", "scene.json", "--until", "500 ms", "--sample", "1/4").stdout)
        self.assertEqual([row["t"] for row in rows], ["0", "0.25", "0.5"])

    def test_standard_input_and_a_file_give_the_same(self) -> None:
        piped = self.hooke("run", "-", input=self.read("scene.json"))
        done = self.hooke("run", "scene.json", "--out", "two wörds.csv", "--quiet")
        self.assertEqual((done.stdout, done.stderr), ("", ""))
        self.assertEqual(self.read("two wörds.csv"), piped.stdout)

    def test_events_peaks_and_statistics(self) -> None:
        self.save(oscillator(changes=EARLY_CHANGE))
        self.hooke("run", "scene.json", "--method", "dop853", "--until", "0.5", *SIDE_FILES)
        self.assertEqual(self.read("events.csv"), "t,part,event\n0.0625,retune,change\n")
        [peak] = table(self.read("peaks.csv"))
        self.assertEqual(list(peak), ["output", "min", "t_min", "max", "t_max"])
        self.assertAlmostEqual(float(peak["min"]), 0.9, places=5)
        self.assertAlmostEqual(float(peak["t_min"]), math.pi / 10, places=3)
        stats = json.loads(self.read("stats.json"))
        keys = "method steps rejected evaluations events nodes links threads simd setup_seconds step_seconds"
        keys += " energy_drift stepped_over tuned_share untuned_part untuned_field"
        self.assertEqual(list(stats), keys.split())
        self.assertEqual((stats["method"], stats["events"], stats["links"]), ("dop853", 1, 1))

    def test_a_setting_of_no_use_draws_one_warning_even_when_quiet(self) -> None:
        done = self.hooke("run", "scene.json", "--method", "rk4", "--step", "0.01", "--tolerance", "1e-3", "--quiet")
        self.assertRegex(done.stderr, r"^warning: .*tolerance.*\n$")

    @posix_only
    def test_a_terminal_shows_progress(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.start(*SLOW, stderr=terminal)
        os.close(terminal)
        self.assertRegex(os.read(screen, 1000), rb"^\r\[\.+\] +0%")


class Protection(ProgramTest):
    def test_a_bad_scene_leaves_the_output_alone(self) -> None:
        self.write("out.csv", "kept")
        self.save(oscillator({"type": "particle", "id": "p", "mass": -1}))
        self.assertRegex(self.hooke("run", "scene.json", "--out", "out.csv", status=2).stderr, r"^scene\.json:\d+:")
        self.assertEqual(self.read("out.csv"), "kept")

    @posix_only
    def test_no_output_overwrites_an_input(self) -> None:
        self.write("load.csv", "t,f\n0,0\n1,1\n")
        self.save(oscillator({"type": "force", "on": "m", "force": ["load(t)"]}, tables={"load": {"file": "load.csv"}}))
        for name in ("scene.json", "load.csv"):
            before = self.read(name)
            for option in ("--out", "--events", "--peaks", "--stats"):
                self.assertIn("input", self.hooke("run", "scene.json", option, f"./{name}", status=2).stderr)
            with (self.folder / name).open("a") as appended:
                self.hooke("run", "scene.json", stdout=appended, status=2)
            with (self.folder / "scene.json").open() as scene:
                self.hooke("run", "-", "--out", name, stdin=scene, status=2)
            self.assertEqual(self.read(name), before)

    def test_two_outputs_cannot_share_a_file(self) -> None:
        self.hooke("run", "scene.json", "--out", "a.csv", "--events", "./a.csv", status=2)
        self.assertFalse((self.folder / "a.csv").exists())
        self.hooke("run", "scene.json", "--peaks", "-", status=2)
        self.hooke("run", "scene.json", "--out", os.devnull, "--events", os.devnull, "--peaks", "-")

    def test_an_unwritable_output_is_found_before_the_run(self) -> None:
        for name in ("absent/stats.json", "."):
            done = self.hooke(*SLOW, "--stats", name, status=1)
            self.assertIn(f"cannot write '{name}'", done.stderr)
            self.assertEqual(done.stdout, "")


class Failures(ProgramTest):
    def assert_whole_rows(self, text: str) -> None:
        self.assertTrue(text.endswith("\n"))
        for row in table(text):
            self.assertAlmostEqual(float(row["m.x"]), 1, delta=0.2)

    def assert_side_files_kept(self) -> None:
        self.assertEqual(len(table(self.read("events.csv"))), 1)
        self.assertEqual(len(table(self.read("peaks.csv"))), 1)
        self.assertGreater(json.loads(self.read("stats.json"))["steps"], 0)

    def test_a_failed_run_keeps_its_results(self) -> None:
        push = {"type": "force", "id": "push", "on": "m", "force": ["sqrt(0.9 - t)"]}
        self.save(oscillator(push, changes=EARLY_CHANGE))
        done = self.hooke("run", "scene.json", *SIDE_FILES, status=3)
        self.assertIn("push", done.stderr)
        self.assertGreaterEqual(len(table(done.stdout)), 3)
        self.assert_whole_rows(done.stdout)
        self.assert_side_files_kept()

    def test_an_interrupted_run_keeps_its_results(self) -> None:
        self.save(oscillator(changes=EARLY_CHANGE))
        process = self.start(*ENDLESS, *SIDE_FILES)
        assert process.stdout and process.stderr
        text = "".join(process.stdout.readline() for _ in range(10))
        process.send_signal(signal.SIGINT)
        self.assert_whole_rows(text + process.stdout.read())
        self.assertEqual(process.wait(HUNG), 130)
        self.assertIn("Interrupted", process.stderr.read())
        self.assert_side_files_kept()

    def test_a_slow_run_passes_on_its_rows_and_can_be_interrupted_between_them(self) -> None:
        process = self.start(*SLOW)
        assert process.stdout
        self.assertEqual([process.stdout.readline() for _ in range(2)], ["t,m.x\n", "0,1.1\n"])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(HUNG), 130)

    def test_a_closed_pipe_is_quiet(self) -> None:
        process = self.start(*ENDLESS)
        assert process.stdout and process.stderr
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual(process.wait(HUNG), 1)
        self.assertEqual(process.stderr.read(), "")

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_a_full_disk(self) -> None:
        for option in ("--out", "--events", "--peaks", "--stats"):
            self.assertIn(
                "cannot write '/dev/full'", self.hooke("run", "scene.json", option, "/dev/full", status=1).stderr
            )
        with Path("/dev/full").open("w") as full:
            self.hooke("run", "scene.json", stdout=full, status=1)
            self.hooke("schema", stdout=full, status=1)

    @posix_only
    def test_a_file_that_fills_up_ends_with_a_whole_row(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_003, 100_003))

        self.hooke(*ENDLESS, "--out", "out.csv", preexec_fn=limit, status=1)
        self.assert_whole_rows(self.read("out.csv"))

    @unittest.skipIf(SANITIZED, "sanitizers reserve more memory than the limit")
    @posix_only
    def test_running_out_of_memory_is_a_message(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))

        link = {"type": "spring", "stiffness": 1}
        sheet = {"type": "lattice", "id": "s", "counts": [1500, 1500], "spacing": 1, "node_mass": 1, "link": link}
        self.save({"hooke": 1, "parts": [sheet]})
        self.assertIn("out of memory", self.hooke("run", "scene.json", preexec_fn=limit, status=3).stderr)


if __name__ == "__main__":
    unittest.main()
