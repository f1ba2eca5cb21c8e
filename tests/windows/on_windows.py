"""What the program and its units do in a way of their own on Windows. HOOKE_PROGRAM runs hooke.exe under Wine."""

import json
import math
import os
import re
import signal
import subprocess
import time
import unittest
import zipfile

from harness import HUNG, PROGRAM, ROOT, ProgramTest, oscillator, table
from wine_host import HELPERS, WINE, host, on_drive

ODD = "données été 振動 ж 🚀"  # no code page but UTF-8 has all of it
STAND_IN = on_drive(HELPERS / "stand_in.exe")


class OnWindows(ProgramTest):
    def wait_for(self, name):
        deadline = time.monotonic() + HUNG
        while not ((self.folder / name).exists() and (self.folder / name).stat().st_size):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return (self.folder / name).read_bytes()

    def in_shell(self, line, **settings):
        """Runs the program from Windows' own shell, and returns its messages."""
        prefix = "".join(f"set {name}={value}&& " for name, value in settings.items())
        words = [WINE, "cmd", "/c", f"{prefix}{on_drive(PROGRAM.with_suffix('.exe'))} {line}"]
        return subprocess.run(words, timeout=HUNG, check=False, **self.launch_options({})).stderr


class Files(OnWindows):
    def test_paths_may_have_any_letters(self):
        (self.folder / ODD).mkdir()
        self.write(f"{ODD}/{ODD}.csv", "0,0\n1,6\n")
        parts = [{"type": "particle", "id": "é", "mass": 1}, {"type": "force", "on": "é", "force": ["ramp(t)"]}]
        scene = oscillator(parts=parts, tables={"ramp": {"file": f"{ODD}.csv"}})
        self.write(f"{ODD}/{ODD}.json", json.dumps(scene))
        stem = on_drive(self.folder / ODD / ODD)
        words = ["run", f"{stem}.json", "--record", "é.vx", "--out", f"{stem}.out", "--checkpoint", f"{stem}.kept"]
        self.hooke(*words, "--vtk", stem, "--until", "0.5")
        self.hooke(*words, "--resume", f"{stem}.kept")
        self.assertAlmostEqual(float(table(self.read(f"{ODD}/{ODD}.out"))[-1]["é.vx"]), 3)
        made = {file.name.removeprefix(ODD) for file in (self.folder / ODD).iterdir()}
        self.assertEqual(made, {"", ".csv", ".json", ".out", ".kept"})
        self.assertIn(f"{ODD}.jsn", self.hooke("run", f"{ODD}.jsn", status=2).stderr)

    def test_bytes_pass_as_they_are(self):
        scene = b"// Ctrl-Z ends no stream: \x1a\r\n" + (self.folder / "scene.json").read_bytes()
        rows = self.hooke("run", "-", "--until", "0", "--peaks", "peaks.csv", input=scene, encoding=None).stdout
        self.assertEqual(rows, b"t,m.x\n0,1.1\n")
        self.assertNotIn(b"\r", self.wait_for("peaks.csv"))
        self.hooke("export", "scene.json", "--fmu", "unit.fmu")
        self.assertEqual(
            self.hooke("export", "scene.json", "--fmu", "-", encoding=None).stdout, self.wait_for("unit.fmu")
        )

    def test_nul_takes_any_results(self):
        self.assertEqual(self.hooke("run", "scene.json", "--out", "NUL", "--peaks", "nul").stdout, "")
        self.assertEqual([file.name for file in self.folder.iterdir()], ["scene.json"])

    def test_an_input_is_known_in_any_case(self):
        self.assertIn("overwrite an input", self.hooke("run", "scene.json", "--out", "SCENE.JSON", status=2).stderr)

    def test_new_outputs_are_known_in_any_case(self):
        for option in ("--peaks", "--events", "--checkpoint"):
            done = self.hooke("run", "scene.json", "--out", "été.csv", option, "ÉTÉ.CSV", status=2)
            self.assertIn("would both go to", done.stderr)
        self.assertEqual([file.name for file in self.folder.iterdir()], ["scene.json"])

    def test_wildcards_name_several_files(self):
        (self.folder / "records").mkdir()
        for name, peak in (("b.csv", 2), ("a.csv", 1), ("c.txt", 3)):
            self.write(f"records/{name}", f"t,a\n0,0\n1,{peak}\n2,0\n")
        (row,) = table(self.hooke("spectrum", "records\\*.csv", "--periods", "0").stdout)
        self.assertEqual([value for name, value in row.items() if name.endswith(".psa")], ["1", "2", "1.5", "2"])
        self.assertIn("no such file", self.hooke("spectrum", "records/*.AT2", status=2).stderr)

    def test_the_shells_files_are_left_whole(self):
        self.assertIn("another program has it open", self.in_shell("run - --out scene.json <scene.json"))
        self.assertIn("overwrite an input", self.in_shell("run scene.json >>scene.json"))
        self.assertEqual(json.loads(self.read("scene.json")), oscillator())

    def test_a_save_replaces_the_file_and_does_not_write_over_it(self):
        for option in ("--peaks", "--checkpoint"):
            self.write(option[2:], "old")
            (self.folder / f"former{option}").hardlink_to(self.folder / option[2:])
            self.hooke("run", "scene.json", option, option[2:])
            self.assertNotEqual(self.wait_for(option[2:]), b"old")
            self.assertEqual(self.read(f"former{option}"), "old")
        self.assertEqual(list(self.folder.glob(".hooke*")), [])


class OtherPrograms(OnWindows):
    def check_editor(self, **settings):
        (self.folder / "pages").mkdir()
        self.write("pages/editor.html", '<script id="hooke-data">null</script>')
        said = self.in_shell("edit scene.json", HOOKE_PAGES="pages", LOCALAPPDATA=f"C:\\{ODD}", **settings)
        page = self.wait_for("given").decode().removesuffix("\0")
        self.assertEqual(page, f"C:\\{ODD}\\hooke\\editor.html")
        self.assertEqual(said, f"Opening {page}\n")
        on_linux = PROGRAM.parent / "wine/drive_c" / page[3:].replace("\\", "/")
        self.assertIn("m.x", on_linux.read_text(encoding="utf-8"))
        on_linux.unlink()

    def make_default_browser(self, command):
        for key, value in ((r"HKCR\.html", "page"), (r"HKCR\page\shell\open\command", command)):
            subprocess.run([WINE, "reg", "add", key, "/ve", "/d", value, "/f"], capture_output=True, check=True)

    def test_the_editor_goes_to_the_desktops_browser(self):
        self.make_default_browser(f'"{STAND_IN}" "%1"')
        self.check_editor(BROWSER="")

    def test_the_editor_goes_to_the_browser_that_is_named(self):
        self.make_default_browser("absent")
        self.check_editor(BROWSER=STAND_IN)

    def sweep(self, python=STAND_IN):
        words = ["sweep", "scene.json", "--vary", "k=1,4", "--quiet", "--scheduler", ODD]
        return self.start(*words, env=os.environ | {"HOOKE_PYTHON": python})

    def test_a_clusters_rows_come_through_python(self):
        rows = [f"number {k} number {x} failure  stopped 0 run {run} " for run, k, x in [(1, 4, 0.25), (0, 1, 0.5)]]
        self.write("reply", "".join(rows).replace(" ", "\0"))
        process = self.sweep()
        rows, said = process.communicate(timeout=HUNG)
        self.assertEqual(process.returncode, 0, said)
        self.assertEqual([(row["k"], row["last(m.x)"]) for row in table(rows)], [("1", "0.5"), ("4", "0.25")])
        option, program, *request = self.read("given").split("\0")
        self.assertEqual(option, "-c")
        self.assertIn(f'R"({program})"', (ROOT / "cli/cluster.cpp").read_text(encoding="utf-8"))
        self.assertEqual(request[2:4], ["scheduler", ODD])

    def test_ctrl_c_ends_the_wait_for_a_cluster(self):
        self.write("reply", "")
        process = self.sweep()
        self.wait_for("given")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=HUNG)  # which lasts as long as the stand-in has the pipe
        self.assertEqual(process.returncode, 130)

    def test_a_missing_python_is_named(self):
        self.assertIn("which 'no such' does not have", self.sweep("no such").communicate(timeout=HUNG)[1])


class Units(OnWindows):
    def unpacked(self, scene):
        self.hooke("export", scene, "--fmu", "unit.fmu")
        with zipfile.ZipFile(self.folder / "unit.fmu") as unit:
            unit.extractall(self.folder / f"{ODD} 100%")
        return self.folder / f"{ODD} 100%"

    def test_a_run_goes_on_from_its_state_in_another_process(self):
        self.save(oscillator(run={"tolerance": 1e-10}))
        unit, state = self.unpacked("scene.json"), self.folder / "state"
        location = (unit / "resources").as_uri().removeprefix("file://")
        for step, prefix in enumerate(["file:///Z:", "file:/Z:", "file://Z:", "file://localhost/Z:"], 1):
            done = host(unit, "m.x", step / 3, state, prefix + location)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertAlmostEqual(float(done.stdout), 1 + 0.1 * math.cos(10 * step / 3), delta=1e-8)
        state.write_bytes(state.read_bytes()[:-1])
        done = host(unit, "m.x", 2, state)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("damaged", done.stderr)

    def test_a_machine_in_space_gives_what_the_program_does(self):
        scene = str(ROOT / "examples/rover.json")
        last = table(self.hooke("run", scene, "--until", "1").stdout)[-1]
        output = list(last)[1]
        done = host(self.unpacked(scene), output, 1, self.folder / "state")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertAlmostEqual(float(done.stdout), float(last[output]), delta=1e-9)

    def test_the_binaries_need_only_windows_and_the_library_shows_only_the_standard(self):
        for name, exports in (("hooke.exe", 0), ("hooke-fmu.dll", 34)):
            dump = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", PROGRAM.parent / name], text=True)
            needed = set(re.findall(r"DLL Name: (\S+)", dump))
            self.assertEqual(needed - {"SHELL32.dll"}, {"KERNEL32.dll", "msvcrt.dll"})
            shown = re.findall(r"^\t\[ *\d+\] (\w+)$", dump, re.MULTILINE)
            self.assertEqual([name[:4] for name in shown], ["fmi2"] * exports)


if __name__ == "__main__":
    unittest.main()
