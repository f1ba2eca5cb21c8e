"""Input past a limit is refused before memory goes to it: the program runs here with little memory to take."""

import os
import resource
import unittest
from typing import Any

from harness import SANITIZED, UNDER_WINE, ProgramTest, oscillator, posix_only

LINK = {"type": "spring", "stiffness": 1}


def lattice(name: str, *counts: float, **more: Any) -> dict[str, Any]:
    return {"type": "lattice", "id": name, "counts": counts, "spacing": 1, "node_mass": 1, "link": LINK, **more}


def chain(name: str, segments: float) -> dict[str, Any]:
    return {"type": "chain", "id": name, "a": [0], "b": [1], "segments": segments, "total_mass": 1, "link": LINK}


def parameters(count: int, last: Any, form: str = "{}") -> dict[str, Any]:
    """k is p1, which is p2, and so on."""
    return {"k": "p1"} | {f"p{i}": form.format(f"p{i + 1}") for i in range(1, count)} | {f"p{count}": last}


def limit_memory() -> None:
    if not (SANITIZED or UNDER_WINE):
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))


class Limits(ProgramTest):
    def refusal(self, *words: str) -> str:
        return self.hooke(*words, status=2, preexec_fn=limit_memory).stderr

    def refusal_of(self, scene: dict[str, Any]) -> str:
        self.save(scene)
        return self.refusal("run", "scene.json")

    def test_a_generator(self) -> None:
        self.assertRegex(
            self.refusal_of({"hooke": 1, "parts": [lattice("g", 1e6, 1e6)]}),
            r"^scene.json:\d+: part 'g', field 'counts': that makes 1e\+12 nodes .* Use fewer.\n$",
        )
        self.assertIn("part 'c', field 'segments'", self.refusal_of(oscillator(chain("c", 1e9))))
        dense = lattice("g", *[2] * 16, neighbours="diagonals")
        self.assertIn(
            "65536 nodes and 2.14745088e+09", self.refusal_of({"hooke": 1, "dimensions": 16, "parts": [dense]})
        )

    def test_generators_add_up_before_the_first_is_made(self) -> None:
        scene = oscillator(lattice("g", 4e7), chain("c", 4e7), lattice("h", 4e7), lattice("i", 2), record=["g_0.x"])
        self.assertRegex(self.refusal_of(scene), r"^scene.json:\d+: part 'h', field 'counts': with the other .*\n$")
        dense = [lattice(name, 200, 200, 200, neighbours="diagonals") for name in "gh"]
        self.assertIn("part 'h'", self.refusal_of({"hooke": 1, "dimensions": 3, "parts": dense}))

    def test_links_that_are_not_plain(self) -> None:
        rods = lattice("g", *[8] * 6, neighbours="diagonals", link={"type": "rod"})
        message = self.refusal_of({"hooke": 1, "dimensions": 6, "parts": [rods]})
        self.assertRegex(message, r"^scene.json:\d+: part 'g', field 'link': .* off the tuned path")

    def test_nesting(self) -> None:
        for name, words in (("deep.json", ["run"]), ("deep.jbeam", ["import", "--out", "made.json"])):
            self.write(name, '{"a":\n' + "[" * 100_000 + "]" * 100_000 + "}")
            self.assertIn(f"{name}:2: brackets are nested more than 100 deep", self.refusal(*words, name))
        for text in ("(" * 40_000 + "1" + ")" * 40_000, "-" * 99_999 + "1", "2^" * 40_000 + "1"):
            self.assertIn(
                "'parameters.k': the expression is nested", self.refusal_of(oscillator(parameters={"k": text}))
            )

    def test_the_length_of_an_expression(self) -> None:
        self.assertIn("longer than 100000", self.refusal_of(oscillator(parameters={"k": "1+" * 50_000 + "1"})))

    def test_the_size_of_a_file(self) -> None:
        self.write("huge.csv", "")
        os.truncate(self.folder / "huge.csv", 1 << 30)
        self.assertRegex(self.refusal_of(oscillator(tables={"f": {"file": "huge.csv"}})), "^huge.csv: .* 512 MiB")

    def test_the_values_of_a_scene(self) -> None:
        self.write("long.json", "\n[" + "," * 50_000_000)
        self.assertIn("long.json:2: there are over 50000000 values", self.refusal("run", "long.json"))

    def test_parameters_in_a_loop_or_a_long_chain(self) -> None:
        self.assertIn("'k' depends on itself", self.refusal_of(oscillator(parameters=parameters(50, "k"))))
        self.assertIn("over 200 deep", self.refusal_of(oscillator(parameters=parameters(10_000, 100))))

    def test_parameters_just_within_the_limits_run(self) -> None:
        plain = self.hooke("run", "scene.json").stdout
        for form in ("({0} + {0})/2", "(" * 199 + "{}" + ")" * 199):
            self.save(oscillator(parameters=parameters(199, 100, form)))
            self.assertEqual(self.hooke("run", "scene.json").stdout, plain)

    def test_changes(self) -> None:
        self.assertIn(
            "field 'changes': there are over 10000", self.refusal_of(oscillator(changes=[{"at": 1}] * 10_001))
        )

    def test_rows_and_steps(self) -> None:
        message = self.refusal_of(oscillator(run={"until": 1e6, "sample": 1e-6}))
        self.assertRegex(message, r"scene.json:\d+: field 'run.sample': that makes over 1e\+10 rows")
        self.save(oscillator())
        for method in ("verlet", "realtime", "rk4"):
            self.assertIn("over 1e+12 steps", self.refusal("run", "scene.json", "--method", method, "--step", "1e-13"))

    def test_a_run_that_chooses_too_short_a_step_ends(self) -> None:
        for method in ("auto", "verlet"):
            self.assertIn(
                "never end",
                self.hooke("run", "scene.json", "--until=1e15", "--sample=1e14", "--method", method, status=3).stderr,
            )

    def test_counts_on_the_command_line(self) -> None:
        self.write("pulse.csv", "0,1\n1,1\n")
        many = ",".join(["1:2:1e6"] * 1000)
        sweep, response = ["sweep", "scene.json"], ["response", "scene.json", "--input", "k"]
        for words, phrase in (
            (["spectrum", "pulse.csv", "--periods", many], "over 1000000 values"),
            (["spectrum", "pulse.csv", *["--periods=1:2:1e6"] * 100], "over 1000000 values"),
            ([*response, "--at", many], "over 1000000 values"),
            ([*response, "--from", "1", "--to", "2", "--points", "1e9"], "1 to 1000000"),
            ([*sweep, "--vary", "k=" + many], "over 1000000 values"),
            ([*sweep, "--random", "k=uniform(1,2)", "--runs", "1e12"], "1 to 1000000000"),
            (["modes", "scene.json", "--count", "1e6"], "1 to 500"),
        ):
            self.assertIn(phrase, self.refusal(*words))
        self.save(oscillator(parameters={"k": 1, "j": 1}))
        self.assertIn("over 1000000000 runs", self.refusal(*sweep, "--vary", "k=1:2:4e4", "--vary", "j=1:2:4e4"))

    @posix_only
    def test_only_ordinary_files_are_read(self) -> None:
        os.mkfifo(self.folder / "pipe")
        (self.folder / "folder").mkdir()
        for path, kind in (("pipe", "a pipe"), (os.devnull, "a device"), ("folder", "a folder")):
            for field, scene in (
                ("tables.f.file", oscillator(tables={"f": {"file": path}})),
                ("nodes", oscillator({"type": "mesh", "nodes": path, "links": path})),
                ("file", oscillator({"type": "mesh", "file": path, "node_mass": 1, "link": LINK})),
            ):
                self.assertRegex(self.refusal_of(scene), rf"scene.json:\d+: .*field '{field}': '{path}' is .*{kind}")
            self.save(oscillator())
            fit = ["fit", "scene.json", "--match", "m.x=2", "--free", "k", "--data"]
            for words in (["run"], ["spectrum"], ["import", "--out", "made.json"], fit):
                self.assertRegex(self.refusal(*words, path), f"{path}: this is .*{kind}")

    def test_every_problem_is_given_and_the_first_have_suggestions(self) -> None:
        lines = self.refusal_of(
            oscillator(record=[f"coil{i}.x" for i in range(10)] + [f"gone{i}.x" for i in range(300)])
        ).splitlines()
        self.assertEqual(len(lines), 310)
        self.assertIn("Did you mean 'coil'?", lines[0])
        self.assertIn("there is no node or link 'gone299'", lines[-1])


if __name__ == "__main__":
    unittest.main()
