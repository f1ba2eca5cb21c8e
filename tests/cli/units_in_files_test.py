"""What a file says of its units and columns is believed, by each command that reads one."""

import math
import unittest
from typing import Any

from harness import ProgramTest, oscillator, table

GRAVITY = 9.80665


class Tables(ProgramTest):
    def value(self, field: str, text: str, status: int = 0, name: str = "f.csv", **keys: Any) -> tuple[float, str]:
        """An anchor's displacement, velocity or acceleration at t = 0.25, when that field is a table."""
        self.write(name, text)
        parts = [{"type": "anchor", "id": "a", field: ["f(t)"]}]
        self.save({"hooke": 2, "dimensions": 1, "tables": {"f": {"file": name, **keys}}, "parts": parts})
        output = {"displacement": "a.x", "velocity": "a.vx", "acceleration": "a.ax"}[field]
        done = self.hooke("run", "scene.json", "--until", "0.25", "--record", output, status=status)
        return (float(table(done.stdout)[-1][output]) if status == 0 else math.nan), done.stderr

    def test_headers_convert_and_the_summary_says_so(self) -> None:
        value, summary = self.value("displacement", "n,Time (ms),Stroke (mm)\n1,0,0\n2,500,40\n")
        self.assertAlmostEqual(value, 0.02, 12)
        self.assertIn("column 3 ('Stroke (mm)'), in mm, against column 2 ('Time (ms)'), in ms", summary)

    def test_the_table_overrides_the_file(self) -> None:
        text = "Time (ms),Stroke (V)\n0,0\n500,40\n"
        self.assertIn('"y_unit"', self.value("displacement", text, 2)[1])
        self.assertAlmostEqual(self.value("displacement", text, y_unit="2 cm")[0], 0.4, 12)
        self.assertAlmostEqual(self.value("displacement", text, x_unit="1", y_unit="1")[0], 0.02, 12)
        self.assertAlmostEqual(self.value("displacement", "0\n40\n", dt="500 ms", y_unit="mm")[0], 0.02, 12)

    def test_the_use_tells_what_g_is_and_refuses_what_does_not_fit(self) -> None:
        self.assertAlmostEqual(self.value("acceleration", "t,z (g)\n0,2\n1,2\n")[0], 2 * GRAVITY, 12)
        self.assertAlmostEqual(self.value("acceleration", "0,2\n1,2\n", y_unit="g")[0], 2 * GRAVITY, 12)
        self.assertIn("a length", self.value("acceleration", "t,z (mm)\n0,2\n1,2\n", 2)[1])
        self.assertIn("a length", self.value("displacement", "s (mm),z\n0,2\n1,2\n", 2)[1])

    def test_a_record_of_velocity_is_no_acceleration(self) -> None:
        text = "PEER\nVELOCITY TIME SERIES IN UNITS OF CM/S\nNPTS= 2, DT= 1\n30 30\n"
        self.assertAlmostEqual(self.value("velocity", text, name="r.VT2")[0], 0.3, 12)
        self.assertIn("record of velocity", self.value("acceleration", text, 2, name="r.VT2")[1])
        for words in ([], ["--unit", "1"]):
            self.assertIn("record of velocity", self.hooke("spectrum", "r.VT2", *words, status=2).stderr)


class Meshes(ProgramTest):
    def outputs(self, nodes: str, links: str, status: int = 0, **keys: Any) -> tuple[list[float], str]:
        """A node's position and mass, and its link's tension."""
        self.write("nodes.csv", nodes + "\nwall,0,,1\ncart,1500,250,0\n")
        self.write("links.csv", links)
        mesh = {"type": "mesh", "id": "m", "nodes": "nodes.csv", "links": "links.csv", **keys}
        self.save({"hooke": 2, "dimensions": 1, "parts": [mesh]})
        record = "m_cart.x,m_cart.mass,m_link_2.force"
        done = self.hooke("run", "scene.json", "--until", "0", "--record", record, status=status)
        return [float(cell) for row in table(done.stdout) for cell in list(row.values())[1:]], done.stderr

    def test_each_column_has_its_own_unit(self) -> None:
        rows = "\nwall,cart,1,50\nwall,cart,8,100\n"
        for nodes, links in (
            ("id,x (mm),mass (g),fixed", "a,b,stiffness [kN/m],rest_length [cm]"),
            ("id,x in mm,mass_g,fixed", "a,b,stiffness / kN/m,Rest length in cm"),
            ("id,x,mass,fixed\n,mm,g,", "a,b,stiffness,rest_length\n,,KN/m,cm"),
        ):
            values, summary = self.outputs(nodes, links + rows)
            self.assertEqual(values, [1.5, 0.25, 4000], nodes)
            self.assertIn("x in mm, mass in g", summary)

    def test_the_mesh_overrides_its_files(self) -> None:
        nodes, links = "id,x (m),mass (g),fixed", "a,b,stiffness (kN/m),rest_length" + "\nwall,cart,8,1000" * 2
        self.assertEqual(self.outputs(nodes, links, unit="mm")[0], [1.5, 0.25, 4000])
        self.assertEqual(self.outputs(nodes, links, unit="1")[0], [1500, 250, 4000])
        self.assertEqual(self.outputs(nodes, links, unit="mm", ignore=["mass (g)"], node_mass=3)[0], [1.5, 3, 4000])
        self.assertIn("a mass", self.outputs(nodes, links, 2, unit="kg")[1])

    def test_what_cannot_be_converted_is_refused(self) -> None:
        rows = "\nwall,cart,8" * 2
        self.assertRegex(self.outputs("id,x (V),mass,fixed", "a,b,stiffness" + rows, 2)[1], 'nodes.csv:1: .*"unit"')
        self.assertIn("a force", self.outputs("id,x,mass,fixed", "a,b,stiffness (kN)" + rows, 2)[1])
        self.assertIn("expression", self.outputs("id,x,mass,fixed", "a,b,stiffness (kN/m)" + rows + "*2", 2)[1])

    def test_an_obj_file_takes_a_unit(self) -> None:
        self.write("bar.obj", "v 0 0 0\nv 1500 0 0\nl 1 2\n")
        mesh = {"type": "mesh", "id": "m", "file": "bar.obj", "unit": "mm", "node_mass": 1, "link": {"stiffness": 1}}
        self.save({"hooke": 2, "parts": [mesh], "record": ["m_2.x"]})
        self.assertEqual(table(self.hooke("run", "scene.json", "--until", "0").stdout)[0]["m_2.x"], "1.5")


class Spectra(ProgramTest):
    def psa(self, text: str, *words: str) -> float:
        self.write("a.csv", text)
        return float(
            table(self.hooke("spectrum", "a.csv", "--damping", "0", "--periods", "1", *words).stdout)[0]["psa"]
        )

    def test_a_pulse_in_any_units(self) -> None:
        # A rectangular pulse of a tenth of the period leaves 2·sin(π/10) times its height.
        exact = 2 * math.sin(math.pi / 10) * GRAVITY
        for text, *words in (
            ("time,acc (g)\n0,1\n0.1,1\n",),
            ("t / ms,z in gal\n0,980.665\n100,980.665\nEnd of record\n",),
            ("Time,Channel 1\nmsec,G\n0,1\n100,1\n",),
            ("Time (ms) Ground acceleration (g)\n0 1\n100 1\n",),
            ("A 20 g ball\nRange (g): 16\ntime,acc\n0,9.80665\n0.1,9.80665\n",),
            ("0,1\n100,1\n", "--time-unit", "ms", "--unit", "g"),
            ("1\n1\n1\n", "--dt", "50 ms", "--unit", "gn"),
            ("time,acc (g)\n0,1\n0.1,1\n", "--unit", "1", "--scale", "9.80665"),
            ("time,acc (g)\n0,0.5\n0.1,0.5\n", "--unit", "g", "--scale", "2"),
        ):
            self.assertAlmostEqual(self.psa(text, *words), exact, 9, text)

    def test_a_scale_that_might_convert_twice_is_refused(self) -> None:
        self.write("a.csv", "time,acc (g)\n0,1\n0.1,1\n")
        for scale in ("9.81", "1"):
            message = self.hooke("spectrum", "a.csv", "--scale", scale, status=2).stderr
            self.assertRegex(message, "--unit 1.*--unit 'g'")
        self.write("a.ASC", "EVENT_NAME: A\nSAMPLING_INTERVAL_S: 0.1\nNDATA: 2\nUNITS: cm/s^2\n100\n200\n")
        self.assertIn("convert it twice", self.hooke("spectrum", "a.ASC", "--scale", "0.01", status=2).stderr)
        doubled = self.hooke("spectrum", "a.ASC", "--unit", "cm/s^2", "--scale", "2", "--periods", "0").stdout
        self.assertEqual(float(table(doubled)[0]["psa"]), 4)
        self.assertIn("column 2 ('acc (g)'), in g", self.hooke("spectrum", "a.csv").stderr)
        self.assertEqual(self.hooke("spectrum", "a.csv", "--quiet").stderr, "")

    def test_what_may_not_be_in_si_is_refused(self) -> None:
        for text, remedy in (
            ("sample,acc\n1,0\n2,1\n3,0\n", "--dt"),
            ("acc\n0\n1\n", "--dt"),
            ("El Centro 1940, in cm/s2\n\ntime,acc\n0,0\n1,1\n", "names 'cm/s2'. Give its unit with --unit"),
            ("Vertical Units,V\n\nTIME,CH1\n0,0\n1,1\n", "names 'V'"),
            ("time,z\n1700000000000,0\n1700000000050,1\n", "--time-unit"),
        ):
            self.write("a.csv", text)
            self.assertIn(remedy, self.hooke("spectrum", "a.csv", status=2).stderr)


class Fits(ProgramTest):
    def stiffness(self, header: str, rows: list[list[Any]], *words: str) -> float:
        self.save(oscillator(hooke=2))
        self.write("lab.csv", "\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        return float(
            table(self.hooke("fit", "scene.json", "--data", "lab.csv", "--free", "k", *words).stdout)[0]["value"]
        )

    def test_each_run_has_its_own_times_and_units(self) -> None:
        rows = [
            [i / 10 if i < 20 else "", 1 if i < 20 else "", 25 * i, 100 + 10 * math.cos(9 * i / 40)] for i in range(40)
        ]
        header = "Time (s) Run #1,Position (m) Run #1,Time (ms) Run #2,Position (cm) Run #2"
        self.assertAlmostEqual(self.stiffness(header, rows, "--match", "m.x=Position Run #2"), 81, 5)

    def test_the_output_tells_what_g_is(self) -> None:
        rows = [[-8.1 / GRAVITY * math.cos(9 * i / 40), 1000 + 100 * math.cos(9 * i / 40)] for i in range(40)]
        words = ["--dt", "25 ms", "--match", "m.ax=z"]
        self.assertAlmostEqual(self.stiffness("z (g),raw (V)", rows, *words), 81, 5)
        words += ["--match", "m.x=raw"]
        self.assertAlmostEqual(self.stiffness("z (g),raw (V)", rows, *words, "--unit", "m.x=mm"), 81, 5)
        fit = ["fit", "scene.json", "--data", "lab.csv", "--free", "k", *words]
        self.assertRegex(self.hooke(*fit, status=2).stderr, "lab.csv:1: .*'V'.*--unit")
        self.assertIn("no --match has", self.hooke(*fit, "--unit", "m.y=mm", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
