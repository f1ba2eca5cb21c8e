"""What users have saved, and the names that their programs use, outlast every release: see docs/compatibility.md.

If one of these fails, mend the program. The files in tests/saved are never edited.
"""

import json
import math
import re
import shutil
import unittest

from harness import ROOT, ProgramTest, oscillator, table

SAVED = ROOT / "tests/saved"


class Compatibility(ProgramTest):
    def assert_closed_forms(self, *words: str, delta: float) -> None:
        exact = {
            "t": 1,
            "puck.vx": 1,
            "bob.x": 1 + math.exp(-2),
            "slug.vx": math.exp(-0.5),
            "jumper.y": 6 - 2.5 * (1 - math.cos(2)),
            "vane.angle": math.sin(2),
            "pivot.force": 10,
            "knee.torque": 3,
            "unit.y": 16 - 2.5 * (1 - 3 * math.exp(-2)),
            "stay.force": 30,
            "sign.vy": -5,
            "bead.vx": 4,
            "ship.vx": 10 * math.log(2 / 1.5),
            "load.vx": 0.5,
            "rotor.angle": 1.5,
            "air.pressure": 4,
            "rope_1.y": 37 - 0.1 * (1 - math.cos(10)),
            "net_0_0.y": 36,
            "toy_cart.x": 1 + 0.1 * math.cos(2),
        }
        done = self.hooke("run", str(SAVED / "scene-1.json"), "--quiet", *words)
        last = table(done.stdout)[-1]
        self.assertEqual(list(last), list(exact))
        for name, value in exact.items():
            self.assertAlmostEqual(float(last[name]), value, delta=delta, msg=name)

    def test_a_scene_of_version_1_means_what_it_did(self) -> None:
        self.assert_closed_forms(delta=1e-4)

    def test_checkpoints_of_version_1_go_on(self) -> None:
        self.assert_closed_forms("--resume", str(SAVED / "auto-1.checkpoint"), delta=1e-4)
        self.assert_closed_forms("--resume", str(SAVED / "realtime-1.checkpoint"), "--method", "realtime", delta=1e-2)

    def test_they_go_on_with_a_pulley_a_sliding_contact_and_a_broken_spring(self) -> None:
        folder = SAVED / "pulley-1"
        for method, until, option in (("auto", 2.1, "--tolerance=1e-11"), ("verlet", 3.0, "--step=2e-6")):
            words = ("--method", method, option, f"--until={until}", "--resume", str(folder / f"{method}.checkpoint"))
            last = table(self.hooke("run", str(folder / "scene.json"), *words).stdout)[-1]
            exact = {"left.y": 5 + 0.1 * math.cos(2 * until), "puck.x": 3 + until - 0.05 * until**2, "fuse.vx": 1}
            for name, value in exact.items():
                self.assertAlmostEqual(float(last[name]), value, delta=1e-6, msg=f"{name} under {method}")

    def test_a_newer_scene_is_refused_for_that_alone(self) -> None:
        self.save(oscillator({"type": "of_the_future"}, hooke=3, new_key=1))
        for command in (["run"], ["check"], ["modes"], ["sweep", "--vary", "k=1"], ["export", "--fmu", "unit.fmu"]):
            message = self.hooke(*command, "scene.json", status=2).stderr
            self.assertRegex(message, r"^[^\n]*scene.json:2: .*version 3.*Use a newer Hooke.\n$")

    def test_the_released_options_fields_and_outputs_remain(self) -> None:
        for release in ("0.1", "0.2"):
            self.assert_names_remain(json.loads((SAVED / f"names-{release}.json").read_text(encoding="utf-8")))

    def assert_names_remain(self, released: dict) -> None:
        for command, options in released["commands"].items():
            known = re.findall(r"^ +(--[\w-]+)", self.hooke(command, "--help").stdout, re.MULTILINE)
            self.assertEqual(set(options.split()) - set(known), set(), command)
        reference = self.hooke("parts", "--markdown").stdout
        sections = dict(re.findall(r"^### `(\w+)`(.*?)(?=^##|\Z)", reference, re.MULTILINE | re.DOTALL))
        for part, lists in released["parts"].items():
            for names, rows in zip(lists, sections[part].partition("| Output |")[::2], strict=True):
                known = re.findall(r"^\| `(\S+)`", rows, re.MULTILINE)
                self.assertEqual(set(names.split()) - set(known), set(), part)


class SpaceInFormat2(ProgramTest):
    def assert_closed_forms(self, *words: str) -> None:
        exact = {
            "t": 1,
            "puck.vx": 1,
            "post.angle": math.cos(2) - 1,
            "axle.angle": -0.25,
            "guide.travel": 0.05,
            "unit.z": -2.5 * (1 - 3 * math.exp(-2)),
            "hook.force": 20,
            "ball.yaw": 1,
            "gap.distance": 94,
            "cork.vz": 10,
            "dart.vx": 0.5,
            "winch.force": 11,
            "lag": 1 - math.exp(-1),
        }
        last = table(self.hooke("run", str(SAVED / "space-2/scene.json"), "--quiet", *words).stdout)[-1]
        self.assertEqual(list(last), list(exact))
        for name, value in exact.items():
            self.assertAlmostEqual(float(last[name]), value, delta=1e-4, msg=f"{name} with {words}")

    def test_the_scene_means_what_it_did(self) -> None:
        self.assert_closed_forms()

    def test_its_checkpoints_go_on(self) -> None:
        for method, *options in (["auto"], ["realtime"], ["verlet", "--step=1e-4"]):
            self.assert_closed_forms(
                "--method", method, *options, "--resume", str(SAVED / f"space-2/{method}.checkpoint")
            )


class HeadersInFormat1(ProgramTest):
    """Release 0.1 wrote the rows and checkpoints of this scene, whose files name units that it does not convert."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SAVED / "headers-1", self.folder, dirs_exist_ok=True)

    def assert_as_released(self, *words: str, gain: float = 1) -> str:
        done = self.hooke("run", *words)
        released, rows = table(self.read("rows.csv"))[-1], table(done.stdout)
        for name, value in released.items():
            self.assertAlmostEqual(float(rows[-1][name]), float(value) * (gain if name == "ram.x" else 1), 7, name)
        return done.stderr

    def test_it_means_what_it_did_and_warns(self) -> None:
        warnings = self.assert_as_released("scene.json")
        for header in ("Time (ms)", "Stroke (mm)", "Load (kN)", "cm/s", "x (mm)", "mass in g", "stiffness (kN/m)"):
            self.assertRegex(warnings, f"warning: .*'{re.escape(header)}'.*format 1")

    def test_its_checkpoints_go_on(self) -> None:
        self.assert_as_released("scene.json", "--resume", "run.checkpoint")
        self.assert_as_released("scene.json", "--resume", "set.checkpoint", "--set", "gain=2", gain=2)
        self.assertIn("'gain'", self.hooke("run", "scene.json", "--resume", "set.checkpoint", status=2).stderr)

    def test_they_do_not_go_on_once_the_headers_convert(self) -> None:
        scene = self.read("scene.json")
        for old, new in (('"hooke": 1', '"hooke": 2'), ('["load(t)"]', '["2*load(t)"]'), ('["quake', '["1*quake')):
            scene = scene.replace(old, new)
        self.write("scene.json", scene)
        self.assertIn("format 1", self.hooke("run", "scene.json", "--resume", "run.checkpoint", status=2).stderr)

    def test_it_is_saved_in_format_2_with_that_meaning(self) -> None:
        scene = self.read("scene.json").replace('{"type": "force", "on": "slug", "force": ["quake(t)"]},', "")
        self.write("scene.json", scene)
        self.hooke("statics", "scene.json", "--save", "saved.json")
        self.assertEqual(json.loads(self.read("saved.json"))["hooke"], 2)
        saved = self.hooke("run", "saved.json", "--quiet")
        self.assertEqual(saved.stderr, "")
        released, last = table(self.read("rows.csv"))[-1], table(saved.stdout)[-1]
        for name, value in (released | {"slug.x": "0", "toy_cart.x": "1"}).items():
            self.assertAlmostEqual(float(last[name]), float(value), 7, name)


if __name__ == "__main__":
    unittest.main()
