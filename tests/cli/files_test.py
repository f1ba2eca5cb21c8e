"""However a file is saved, whatever reads it gives the result of the clean one, or says what is ambiguous."""

import json
import math
import re
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import ProgramTest, oscillator, table

NUMBER = re.compile(r"-?\d+\.\d+")
UNITS = {"time": "s", "x": "m", "y": "m", "mass": "kg", "stiffness": "N/m", "rest_length": "m"}
FILES = {
    "data.csv": "time,x\n" + "".join(f"{i / 8:.4f},{1 + 0.1 * math.cos(9 * i / 8):.4f}\n" for i in range(9)),
    "nodes.csv": "id,x,y,mass,fixed\ntête,0.0,0.0,1.5,1\nn2,0.25,-1.5,3.5,0\nn3,1.5,-3.25,12.5,0\n",
    "links.csv": "a,b,stiffness,rest_length\ntête,n2,1200.5,1.25\nn2,n3,80.0,2.5\n",
}


def with_header(change: Callable[[str], str]) -> Callable[[str], str]:
    def form(text: str) -> str:
        header, rows = text.split("\n", 1)
        return ",".join(map(change, header.split(","))) + "\n" + rows

    return form


def with_units_row(text: str) -> str:
    header, rows = text.split("\n", 1)
    return "\n".join([header, ",".join(UNITS.get(name, "") for name in header.split(",")), rows])


ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"]
LINE_ENDS = ["\r\n", "\r", "\r\r\n"]
FORMS: dict[str, Callable[[str], str]] = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "runs of spaces": lambda text: text.replace(",", "   "),
    "quoted headers with units": with_header(lambda name: f'"{name} ({UNITS.get(name, "-")})"'),
    "a row of units": with_units_row,
    "letter case and stray spaces": with_header(lambda name: f" {name.upper().replace('_', ' ')}  "),
    "title and blank rows": lambda text: "Essai n° 4\n\n" + text.replace("\n", "\n\n"),
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "Fortran exponents": lambda text: NUMBER.sub(lambda found: f"{float(found[0]):.6E}".replace("E", "D"), text),
}


class Files(ProgramTest):
    def results(self, form: Callable[[str], str] = str, encoding: str = "utf-8", folder: str = "plain") -> list[str]:
        """What a table, a mesh, a fit, a spectrum and an import make of the files."""
        place = self.folder / folder
        place.mkdir(exist_ok=True)
        for name, text in FILES.items():
            (place / name).write_bytes(form(text).encode(encoding))
        data, nodes, links = (str(Path(folder) / name) for name in FILES)
        parts = [
            {"type": "anchor", "id": "hand", "displacement": ["f(t)", 0]},
            {"type": "mesh", "id": "net", "nodes": nodes, "links": links},
        ]
        scene = {"hooke": 2, "tables": {"f": {"file": data, "x": "time", "y": "x"}}, "parts": parts}
        (self.folder / "both.json").write_bytes(json.dumps(scene, ensure_ascii=False).encode(encoding))
        commands = [
            ["run", "both.json", "--until", "1", "--sample", "0.125", "--record", "hand.x,net_tête.fy,net_n3.x"],
            ["fit", "scene.json", "--data", data, "--match", "m.x=x", "--free", "k"],
            ["spectrum", data, "--periods", "0,1", "--unit", "1"],
        ]
        self.hooke("import", nodes, links, "--out", "made.json")
        return [self.hooke(*words).stdout for words in commands] + [json.loads(self.read("made.json"))["parts"]]

    def test_every_form_gives_the_clean_result(self) -> None:
        clean = self.results()
        for row, written in zip(table(clean[0]), table(FILES["data.csv"]), strict=True):
            self.assertAlmostEqual(float(row["hand.x"]), float(written["x"]), 12)
        self.assertAlmostEqual(float(table(clean[1])[0]["value"]), 81, 1)
        self.assertEqual(float(table(clean[2])[0]["psa"]), 1.1)
        for name, form in FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.results(form), clean)
        for encoding in ENCODINGS:
            with self.subTest(encoding):
                self.assertEqual(self.results(encoding=encoding, folder="mes données"), clean)
        for end in LINE_ENDS:
            with self.subTest(repr(end)):
                self.assertEqual(self.results(lambda text, end=end: text.replace("\n", end)), clean)

    def test_a_scene_in_a_folder_with_spaces_and_accents_finds_its_table(self) -> None:
        (self.folder / "été 2").mkdir()
        self.write("été 2/ma scène.json", json.dumps(oscillator(tables={"f": {"file": "relevé 1.csv"}})))
        self.write("été 2/relevé 1.csv", FILES["data.csv"])
        self.assertEqual(self.hooke("run", "été 2/ma scène.json").stdout, self.hooke("run", "scene.json").stdout)

    def check_mesh(self, links: str, status: int) -> str:
        self.write("nodes.csv", FILES["nodes.csv"])
        self.write("links.csv", links)
        mesh = {"type": "mesh", "nodes": "nodes.csv", "links": "links.csv", "link": {"stiffness": 1}}
        self.save({"hooke": 2, "parts": [mesh]})
        return self.hooke("check", "scene.json", status=status).stderr

    def test_a_backslash_that_json_takes_for_an_escape_is_named(self) -> None:
        self.save(oscillator(tables={"push": {"file": "data\table.csv"}}))
        self.assertIn("write / between folders", self.hooke("run", "scene.json", status=2).stderr)

    def test_an_ambiguous_number_of_a_link_is_not_taken_for_an_expression(self) -> None:
        message = self.check_mesh("a;b;stiffness\nn2;n3;80,5\ntête;n2;25.000\n", 2)
        self.assertRegex(message, r"links.csv:3: .* may mean 25 or 25000")

    def test_a_misspelt_column_with_a_label_is_refused(self) -> None:
        self.assertIn("Did you mean 'stiffness'?", self.check_mesh("a,b,stifness (N/m)\nn2,n3,80\n", 2))


if __name__ == "__main__":
    unittest.main()
