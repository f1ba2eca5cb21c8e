"""The tutorials' commands run, and print what the tutorials show."""

import os
import re
import shutil
import subprocess
import unittest
from collections.abc import Iterator
from decimal import Decimal

from harness import HUNG, PROGRAM, ROOT, ProgramTest

NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)"


def commands(page: str) -> Iterator[tuple[str, list[str]]]:
    """Each `sh` block, and each command of a `console` block with the lines shown after it."""
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind == "sh":
            yield block, []
            continue
        for entry in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            command, *shown = entry.splitlines()
            yield command, [line for line in shown if line.strip() not in ("", "…", "...")]


def agree(shown: str, printed: str) -> bool:
    """Numbers need agree only to the digits that are shown, and to no more than four."""
    ours, theirs = re.split(NUMBER, shown), re.split(NUMBER, printed)
    if ours[::2] != theirs[::2]:
        return False
    for one, other in zip(ours[1::2], theirs[1::2], strict=True):
        last_digit = 10 ** int(Decimal(one).as_tuple().exponent) if "." in one or "e" in one else 0.5
        if abs(float(one) - float(other)) > max(last_digit, 1e-4 * abs(float(one))):
            return False
    return True


class Tutorials(ProgramTest):
    def test_agreement_is_to_the_digits_shown(self) -> None:
        self.assertTrue(agree("k,18.40,1.2e-3", "k,18.3971,0.00123"))
        self.assertFalse(agree("k,18.40", "k,18.42"))
        self.assertFalse(agree("k,18.40", "c,18.40"))

    def test_each_runs_as_written(self) -> None:
        pages = sorted((ROOT / "docs").glob("tutorial-*.md"))
        self.assertGreaterEqual(len(pages), 2)
        for page in pages:
            with self.subTest(page.name):
                self.follow(page.stem, page.read_text(encoding="utf-8"))

    def follow(self, name: str, page: str) -> None:
        steps = list(commands(page))
        self.assertTrue(steps)
        shutil.copytree(ROOT / "examples", self.folder / name / "examples")
        for file, text in re.findall(r"Save this as `([\w.-]+)`:\n\n```\w*\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
            self.write(f"{name}/{file}", text)
        # The report's unbuilt template will do, and needs no Node.
        settings = {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}", "HOOKE_PAGES": str(ROOT / "editor")}
        options = self.launch_options({"cwd": self.folder / name, "env": os.environ | settings})
        for command, shown in steps:
            done = subprocess.run(["bash", "-ec", command], timeout=HUNG, check=False, **options)
            self.assertEqual(done.returncode, 0, f"{command}\n{done.stderr}")
            printed = iter((done.stdout + done.stderr).splitlines())
            for line in shown:
                found = any(agree(line, other) for other in printed)
                self.assertTrue(found, f"{command}\nshould print {line}, but prints\n{done.stdout}{done.stderr}")


if __name__ == "__main__":
    unittest.main()
