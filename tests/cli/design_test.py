"""Random vibration, optimisation and suites of records, as commands."""

import json
import math
import unittest

from harness import ProgramTest, oscillator, table

G = 9.80665


def shaken(motion="u", **top_level):
    return {
        "hooke": 2,
        "dimensions": 1,
        "parameters": {"u": 0, "k": {"value": 100, "min": 10, "max": 1000}},
        "parts": [
            {"type": "anchor", "id": "base", "acceleration": [motion]},
            {"type": "particle", "id": "m", "mass": 1, "position": [1]},
            {"type": "spring", "id": "s", "a": "base", "b": "m", "stiffness": "k", "damping_ratio": 0.05},
        ],
        **top_level,
    }


class RandomVibration(ProgramTest):
    def rms(self, text, *more, status=0):
        self.save(shaken())
        self.write("psd.csv", text)
        words = ["response", "scene.json", "--input", "u", "--psd", "psd.csv", "--record", "base.ax"]
        done = self.hooke(*words, *more, status=status)
        return done.stderr if status else float(table(done.stdout)[0]["rms"])

    def test_the_unit_is_found_however_it_is_written(self):
        for head in [
            "Hz,g^2/Hz",
            "Frequency (Hz),PSD (G²/Hz)",
            "f [Hz],ASD [g2/Hz]",
            "freq,psd\nHz,g**2/Hz",
            "# Qualification level in g^2/Hz\nf,level",
        ]:
            self.assertAlmostEqual(self.rms(f"{head}\n10,0.04\n110,0.04\n"), 2 * G, 5, head)
        self.assertAlmostEqual(self.rms("10,0.04\n110,0.04\n"), 2, 6)
        self.assertAlmostEqual(self.rms("10,0.04\n110,0.04\n", "--unit", "g^2/Hz"), 2 * G, 5)
        self.assertAlmostEqual(self.rms("f (kHz),a,b ((mm/s^2)^2/Hz)\n0.01,1,4e4\n0.11,1,4e4\n", "--column", "b"), 2, 6)

    def test_the_frequencies_may_stand_in_any_column(self):
        for text in ["PSD (g^2/Hz),f (Hz)\n0.04,10\n0.04,110\n", "Hz,,g^2/Hz\n10,,0.04\n110,,0.04\n"]:
            self.assertAlmostEqual(self.rms(text), 2 * G, 5, text)

    def test_half_a_point_is_refused(self):
        for row in [",0.04", "5,"]:
            self.assertIn("psd.csv:2", self.rms(f"Hz,g^2/Hz\n{row}\n10,0.04\n110,0.04\n", status=2))

    def test_what_would_be_misread_is_refused(self):
        for head in ["f (rad/s),g^2/Hz", "Hz,g/√Hz", "Hz,PSD (dB)", "Hz,N^2/Hz"]:
            self.assertIn("psd.csv", self.rms(f"{head}\n10,0.04\n110,0.04\n", status=2))
        self.assertIn("psd.csv:2", self.rms("10,0.04\n110,-0.04\n", status=2))
        self.assertIn("--at", self.rms("10,1\n20,1\n", "--at", "5", status=2))
        self.rms("10,1\n20,1\n", "--out", "psd.csv", status=2)


class Optimum(ProgramTest):
    def test_the_softest_spring_above_a_frequency(self):
        self.save(shaken())
        words = ["scene.json", "--free", "k", "--minimize", "static(k)", "--subject-to"]
        rows = table(self.hooke("optimize", *words, "frequency(1) >= 3 Hz").stdout)
        self.assertEqual([row["name"] for row in rows], ["k", "static(k)", "frequency(1)"])
        self.assertAlmostEqual(float(rows[0]["value"]) / (6 * math.pi) ** 2, 1, 5)

        self.write("best.csv", "kept")
        done = self.hooke("optimise", *words, "frequency(1) >= 30 Hz", "--out", "best.csv", status=3)
        self.assertIn("The nearest is k = 1000", done.stderr)
        self.assertEqual(self.read("best.csv"), "kept")


class Suites(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("weak.csv", "t,acc\n0,1\n0.1,1\n")
        self.write("=strong.csv", "t,acc\n0,3\n0.1,3\n")

    def test_spectra_have_their_mean_and_envelope(self):
        done = self.hooke("spectrum", "weak.csv", "=strong.csv", "--damping", "0", "--periods", "1")
        (row,) = table(done.stdout)
        unit = 2 * math.sin(math.pi / 10)
        for name, times in [("weak", 1), ("'=strong", 3), ("mean", 2), ("envelope", 3)]:
            self.assertAlmostEqual(float(row[f"{name}.psa"]), times * unit)
        self.assertIn("twice", self.hooke("spectrum", "weak.csv", "weak.csv", status=2).stderr)

    def test_a_sweep_varies_a_tables_file(self):
        self.save(shaken("quake(t)", tables={"quake": {"file": "missing.csv", "outside": "zero"}}))
        words = ["sweep", "scene.json", "--until", "2", "--measure", "psa(base.ax, 1)", "--vary"]
        rows = table(self.hooke(*words, "quake=weak.csv,=strong.csv").stdout)
        self.assertEqual([row["quake"] for row in rows], ["weak.csv", "'=strong.csv"])
        (own,) = table(self.hooke("spectrum", "=strong.csv", "--periods", "1").stdout)
        self.assertAlmostEqual(float(rows[1]["psa(base.ax, 1)"]), float(own["psa"]), 6)
        self.assertIn("no file", self.hooke(*words, "quake=weak.csv,none.csv", status=2).stderr)
        self.hooke(*words, "quake=weak.csv,=strong.csv", "--out", "=strong.csv", status=2)

        done = self.hooke("run", "scene.json", "--set", "quake==strong.csv", "--record", "max(base.ax, 0), base.vx")
        self.assertAlmostEqual(float(table(done.stdout)[-1]["base.vx"]), 0.3)


class Messages(ProgramTest):
    def test_a_parameter_that_only_a_meshs_file_uses_is_used(self):
        self.write("nodes.csv", "id,x,mass\n1,0,1\n2,1,1\n")
        self.write("links.csv", "a,b,stiffness\n1,2,2*k\n")
        mesh = {"type": "mesh", "id": "net", "nodes": "nodes.csv", "links": "links.csv"}
        self.save({"hooke": 2, "dimensions": 1, "parameters": {"k": 1, "idle": 1}, "parts": [mesh]})
        words = ["sweep", "scene.json", "--measure", "frequency(2)", "--quiet", "--vary"]
        done = self.hooke(*words, "k=4")
        self.assertEqual(done.stderr, "")
        self.assertAlmostEqual(float(table(done.stdout)[0]["frequency(2)"]), 4 / (2 * math.pi))
        self.assertIn("changes nothing", self.hooke(*words, "idle=4").stderr)

    def test_an_import_may_start_moving(self):
        self.write("flag.obj", "v 0 1 0\nv 1 1 0\nv 1 0 0\nv 0 0 0\nf 1 2 3 4\n")
        words = ["import", "flag.obj", "--pin", "none", "--mass", "2", "--velocity"]
        self.save(json.loads(self.hooke(*words, "0,0,36 km/h").stdout))
        done = self.hooke("run", "scene.json", "--until", "0", "--record", "momentum.z")
        self.assertAlmostEqual(float(table(done.stdout)[0]["momentum.z"]), 20, 6)
        self.assertIn("3 numbers", self.hooke(*words, "1,2", status=2).stderr)

    def test_a_rocket_takes_its_masses_from_its_motor(self):
        self.write("m.eng", "X20 29 100 0 0.5 0.8 Maker\n0.1 100\n1 100\n1.1 0\n")
        rocket = {"type": "rocket", "on": "m", "direction": [1], "motor": "x20", "casing": True}
        parts = [{"type": "particle", "id": "m", "mass": 1}, rocket]
        self.save(oscillator(parts=parts, tables={"x20": {"file": "m.eng"}}, record=["m.vx"]))
        last = table(self.hooke("run", "scene.json", "--until", "2").stdout)[-1]
        self.assertAlmostEqual(float(last["m.vx"]), 100 / 0.5 * math.log(1.8 / 1.3), 4)

    def test_a_fit_matches_an_expression(self):
        self.write("lab.csv", "t,y\n" + "".join(f"{i / 50},{max(0, math.cos(9 * i / 50))}\n" for i in range(50)))
        words = ["--match", "if(m.x >= 1, 10*(m.x - 1), 0)=y", "--free", "k"]
        done = self.hooke("fit", "scene.json", "--data", "lab.csv", *words)
        self.assertAlmostEqual(float(table(done.stdout)[0]["value"]), 81, 4)


if __name__ == "__main__":
    unittest.main()
