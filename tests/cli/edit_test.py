import base64
import json
import os
import re
import time
import unittest

from harness import HUNG, ProgramTest, oscillator, posix_only

TEMPLATE = '<body><script type="application/json" id="hooke-data">null</script></body>'


class EditTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "pages").mkdir()
        self.write("pages/editor.html", TEMPLATE)
        self.settings = {"HOOKE_PAGES": "pages", "XDG_CACHE_HOME": str(self.folder / "cache")}

    def edit(self, *words, status=0):
        return self.hooke("edit", *words, status=status, env=self.settings)

    def data(self, name):
        return json.loads(re.fullmatch(r"<body><script [^>]*>([^<]*)</script></body>", self.read(name))[1])

    def test_the_page_holds_the_scene_as_written_and_its_files(self):
        scene = oscillator({"type": "typo"}, name="</script><b>", tables={"push": {"file": "push.csv"}})
        self.write("scene.json", "// mine\n" + json.dumps(scene))
        table = "t;é\n0;1\n1;2\n".encode("utf-16")
        (self.folder / "push.csv").write_bytes(table)
        self.edit("scene.json", "--out", "page.html")
        data = self.data("page.html")
        self.assertEqual((data["name"], data["text"]), ("scene.json", self.read("scene.json")))
        self.assertEqual(base64.b64decode(data["files"]["push.csv"]), table)

    @posix_only
    def test_the_browser_is_given_the_page(self):
        self.write("browser", f'#!/bin/sh\nPATH={os.defpath}\ncp "$1" copy.html && mv copy.html opened.html\n')
        (self.folder / "browser").chmod(0o755)
        self.settings["BROWSER"] = str(self.folder / "browser")
        self.assertIn("Opening", self.edit().stderr)
        deadline = time.monotonic() + HUNG
        while not (self.folder / "opened.html").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertIsNone(self.data("opened.html"))

    @posix_only
    def test_without_a_browser_it_says_where_the_page_is(self):
        self.assertIn(str(self.folder / "cache/hooke/editor.html"), self.edit("scene.json").stderr)

    def test_what_is_missing_or_wrong_is_named_and_nothing_is_overwritten(self):
        self.assertIn("overwrite an input", self.edit("scene.json", "--out", "scene.json", status=2).stderr)
        self.assertEqual(json.loads(self.read("scene.json")), oscillator())
        self.write("broken.json", "{\n[")
        self.assertIn("broken.json:2:", self.edit("broken.json", status=2).stderr)
        (self.folder / "pages/editor.html").unlink()
        self.assertIn("./dev pages", self.edit(status=2).stderr)


if __name__ == "__main__":
    unittest.main()
