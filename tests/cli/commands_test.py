"""Usage, and the commands other than `run`."""

import json
import re
import unittest

from harness import ROOT, ProgramTest, oscillator

COMMANDS = ["run", "check", "examples", "parts", "schema"]


class Usage(ProgramTest):
    def test_version(self) -> None:
        self.assertRegex(self.hooke("--version").stdout, r"^hooke \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_and_every_option_is_documented(self) -> None:
        page = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", self.hooke("--help").stdout)
            text = self.hooke(command, "--help").stdout
            self.assertIn(f"Examples:\n  hooke {command}", text)
            self.assertEqual(self.hooke("help", command).stdout, text)
            for option in re.findall(r"--[a-z]+", text):
                self.assertIn(option, page)

    def test_mistakes_are_explained(self) -> None:
        for words, says in {
            "": "Usage",
            "rnu": "Did you mean 'run'?",
            "scene.json": "hooke run scene.json",
            "parts sprnig": "Did you mean 'spring'?",
            "examples bouncing-elastik": "Did you mean 'bouncing-elastic'?",
            "run": "SCENE",
            "run absent.json": "absent.json",
            "run scene.json other.json": "other.json",
            "run scene.json --untill 1": "Did you mean '--until'?",
            "run scene.json --until": "--until needs a value",
            "run scene.json --until 1 --until 2": "more than once",
            "run scene.json --until 2kg": "--until",
            "run scene.json --until -1": "until",
            "run scene.json --threads 1.5": "--threads",
            "run scene.json --method verlt": "verlet",
            "run scene.json --set k": "NAME=VALUE",
            "run scene.json --set kk=1": "kk",
            "run scene.json --record m.x,": "--record",
            "check scene.json --record m.sped": "speed",
        }.items():
            with self.subTest(words):
                done = self.hooke(*words.split(), status=2)
                self.assertIn(says, done.stderr)
                self.assertEqual(done.stdout, "")


class Check(ProgramTest):
    def test_gives_the_scales(self) -> None:
        text = self.hooke("check", "scene.json", "--set", "k=400").stdout
        for line in (r"links +1\n", r"fastest time scale +0\.05 s", r"stable step +0\.\d+ s", r"limiting part +coil"):
            self.assertRegex(text, line)

    def test_gives_every_problem_at_once(self) -> None:
        self.save(oscillator({"type": "particle", "id": "p", "mass": -1}, {"type": "particle", "id": "q", "mas": 1}))
        problems = self.hooke("check", "scene.json", status=2).stderr
        self.assertRegex(problems, r"(?m)^scene\.json:\d+: part 'p', field 'mass'")
        self.assertRegex(problems, r"(?m)^scene\.json:\d+: part 'q', field 'mas'")

    def test_a_scene_cannot_control_the_terminal(self) -> None:
        self.save(oscillator({"type": "\x1b[2J"}))
        self.assertNotIn("\x1b", self.hooke("check", "scene.json", status=2).stderr)


class Reference(ProgramTest):
    def test_every_example_is_listed_and_valid_on_its_own(self) -> None:
        listing = self.hooke("examples").stdout
        files = sorted((ROOT / "examples").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                self.assertIn(file.stem, listing)
                self.assertEqual(self.hooke("check", "-", input=self.hooke("examples", file.stem).stdout).stderr, "")

    def test_parts(self) -> None:
        self.assertIn("mount", self.hooke("parts").stdout)
        self.assertIn("N/m", self.hooke("parts", "spring").stdout)
        self.assertIn("gravity", self.hooke("parts", "scene").stdout)
        self.assertIn("| `stiffness` |", self.hooke("parts", "spring", "--markdown").stdout)

    def test_schema(self) -> None:
        text = self.hooke("schema").stdout
        schema = json.loads(text)
        definitions = schema["definitions"]
        self.assertLessEqual(set(re.findall(r'"#/definitions/([^"]+)"', text)), set(definitions))
        self.assertIn("$schema", schema["properties"])
        for described in (schema, definitions["spring"], definitions["spring-link"]):
            self.assertIs(described["additionalProperties"], False)
        spring, link = (set(definitions[name]["properties"]) for name in ("spring", "spring-link"))
        self.assertEqual(spring - link - {"via"}, {"a", "b", "id"})


if __name__ == "__main__":
    unittest.main()
