"""Whatever a user names things, each writer gives text that its reader takes as text.

editor/tests/report.spec.ts and inspector.spec.ts open the pages in a browser.
"""

import csv
import io
import json
import math
import os
import re
import unittest
import zipfile
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

from harness import ROOT, UNDER_WINE, ProgramTest, oscillator

MARKUP = "</script><!--<script><img src=x onerror=alert(1)>]]>&amp;\"'\\ \u2028\uffff%s{}é"
# Each id, and how a CSV file is to show it.
IDS = {
    MARKUP: MARKUP,
    "=1+1": "'=1+1",
    "+1": "'+1",
    "-1": "'-1",
    "@SUM(A1)": "'@SUM(A1)",
    "\t=1": "\t'=1",
    "\r=1": "\r'=1",
    'a,"b"\nc': 'a,"b"\nc',
    "a;=1": "a;'=1",
    "nul\0esc\x1b[2J": "nul\ufffdesc\ufffd[2J",
}
OUTPUTS = [f"{name}.x" for name in IDS]
SHOWN = [f"{shown}.x" for shown in IDS.values()]
# On Windows a file's name is always Unicode, and has no <, > or ".
NOT_UTF_8 = "caf\ufffd &'.json" if UNDER_WINE else os.fsdecode(b'caf\xe9 <b>&".json')


def awkward_scene() -> dict[str, Any]:
    parts: list[dict[str, Any]] = []
    for name in IDS:
        parts += [
            {"type": "particle", "id": name, "mass": 1, "position": [1.1], "color": MARKUP},
            {"type": "spring", "a": [0], "b": name, "stiffness": "k", "damping": 0.1, "rest_length": 1},
            {"type": "force", "on": name, "force": ["push"]},
        ]
    changes = [{"id": f"{name}!", "at": 0.5, "set": {"push": 0}} for name in IDS]
    about = {"name": MARKUP, "description": "".join(IDS), "parameters": {"k": 100, "push": 0}}
    return oscillator(parts=parts, changes=changes, record=OUTPUTS, **about)


class TextTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.save(awkward_scene())

    def strict(self, name: str) -> str:
        return (self.folder / name).read_bytes().decode("utf-8")


class Spreadsheets(TextTest):
    def cells(self, name: str = "out.csv") -> list[list[str]]:
        text = self.strict(name)
        # A spreadsheet may be set to any of these separators.
        for separator in ";\t":
            for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
                for cell in row:
                    self.assertNotRegex(cell, r"^[\s\"]*([=+@]|-(?!\d))")
        rows = list(csv.reader(io.StringIO(text, newline=""), strict=True))
        self.assertEqual({len(row) for row in rows}, {len(rows[0])})
        return rows

    def column(self, number: int, name: str = "out.csv") -> list[str]:
        return [row[number] for row in self.cells(name)[1:]]

    def test_a_run(self) -> None:
        self.hooke("run", "scene.json", "--out", "out.csv", "--events", "events.csv", "--peaks", "peaks.csv")
        self.assertEqual(self.cells()[0], ["t", *SHOWN])
        self.assertEqual(self.column(1, "events.csv"), [f"{shown}!" for shown in IDS.values()])
        self.assertEqual(self.column(0, "peaks.csv"), SHOWN)

    def test_the_analyses(self) -> None:
        self.hooke("statics", "scene.json", "--out", "out.csv")
        self.assertEqual(self.column(0), SHOWN)
        self.hooke("modes", "scene.json", "--shapes", "out.csv")
        self.assertEqual(self.column(0), SHOWN)
        self.hooke("response", "scene.json", "--input", "push", "--at", "1", "--out", "out.csv")
        self.assertEqual(self.cells()[0][1::2], [f"{name}.magnitude" for name in SHOWN])

    def test_a_sweep_and_the_reason_for_a_failure(self) -> None:
        scene = awkward_scene()
        scene["parts"][-3]["mass"] = "k"
        self.write(NOT_UTF_8, json.dumps(scene))
        self.hooke("sweep", NOT_UTF_8, "--vary", "k=0,1", "--out", "out.csv")
        header, failed, _ = self.cells()
        self.assertEqual([re.sub(r"^last\((.*)\)$", r"\1", name) for name in header[1:3]], OUTPUTS[:2])
        self.assertRegex(failed[-1], r"^failed: .*caf\ufffd <b>&\".json.*nul\ufffdesc\ufffd\[2J.*mass")

    def test_a_fit(self) -> None:
        self.write("data.csv", "t,x\n" + "".join(f"{t / 20},{1 + 0.1 * math.cos(t / 2)}\n" for t in range(20)))
        files = ["--out", "out.csv", "--residuals", "residuals.csv"]
        self.hooke(
            "fit", "scene.json", "--data", "data.csv", "--match", "@SUM(A1).x=x", "--free", "k", "--offset", *files
        )
        self.assertEqual(self.column(0), ["k", "offset(@SUM(A1).x)"])
        self.assertEqual(set(self.column(0, "residuals.csv")), {"'@SUM(A1).x"})

    def test_parameters_and_tables_have_plain_names(self) -> None:
        for top_level in ({"parameters": {"k": 1, "=A1": 1}}, {"tables": {"=A1": {"points": [[0, 0], [1, 1]]}}}):
            self.save(oscillator(**top_level))
            self.assertIn("=A1", self.hooke("check", "scene.json", status=2).stderr)


class Markup(TextTest):
    def tags(self, page: str) -> list[str]:
        tags: list[str] = []
        parser = HTMLParser()
        parser.handle_starttag = lambda tag, _: tags.append(tag)
        parser.feed(page)
        return tags

    def page(self, template: str, command: str, *words: str) -> Any:
        self.write(NOT_UTF_8, self.read("scene.json"))
        self.hooke(command, NOT_UTF_8, *words, "page.html", env=os.environ | {"HOOKE_PAGES": str(ROOT / "editor")})
        page = self.strict("page.html")
        self.assertEqual(self.tags(page), self.tags((ROOT / "editor" / template).read_text(encoding="utf-8")))
        return json.loads(re.findall(r'id="hooke-data">([^<]*)</script>', page)[0])

    def test_reports(self) -> None:
        for words in (
            ["run"],
            ["statics"],
            ["modes"],
            ["response", "--input", "push", "--at", "1"],
            ["sweep", "--vary", "k=-1,1"],
        ):
            with self.subTest(words[0]):
                data = self.page("report.html", *words, "--out", "out.csv", "--report")
                self.assertEqual((data["title"], data["description"]), (MARKUP, "".join(IDS)))
                self.assertEqual(data["scene"]["file"], 'caf\ufffd <b>&".json')

    def test_the_editors_page(self) -> None:
        self.assertEqual(json.loads(self.page("editor.html", "edit", "--out")["text"]), awkward_scene())

    def test_files_for_paraview_hold_no_name(self) -> None:
        folder = self.folder / ("&'" if UNDER_WINE else "<b>&\"'")
        self.hooke("run", "scene.json", "--out", "out.csv", "--vtk", folder.name)
        sets = list(ElementTree.parse(folder / "motion.pvd").iter("DataSet"))
        self.assertEqual(len(sets), 5)
        for one in sets:
            head = (folder / one.attrib["file"]).read_bytes().split(b"<AppendedData")[0]
            for array in ElementTree.fromstring(head + b"</VTKFile>").iter("DataArray"):
                self.assertRegex(array.attrib["Name"], "^[a-z]+$")

    def test_a_units_description(self) -> None:
        self.write(NOT_UTF_8, self.read("scene.json"))
        self.hooke("export", NOT_UTF_8, "--fmu", "unit.fmu")
        with zipfile.ZipFile(self.folder / "unit.fmu") as unit:
            description = ElementTree.fromstring(unit.read("modelDescription.xml"))
            self.assertTrue(all(re.fullmatch(r"[\w./-]+", name, re.ASCII) for name in unit.namelist()))
            self.assertEqual(json.loads(unit.read("resources/scene.json"))["record"], OUTPUTS)
        spaced = [re.sub("[\0-\x1f\uffff]", " ", text) for text in (MARKUP, "".join(IDS), *OUTPUTS)]
        names = [one.attrib["name"] for one in description.iter("ScalarVariable")]
        self.assertEqual([description.attrib["modelName"], description.attrib["description"]], spaced[:2])
        # Two that differ only in what XML cannot hold are told apart.
        self.assertEqual([name.rstrip("_") for name in names[2:]], spaced[2:])
        self.assertEqual(len(set(names)), len(names))


if __name__ == "__main__":
    unittest.main()
