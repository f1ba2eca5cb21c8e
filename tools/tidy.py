"""Run clang-tidy on the project's C++, or on the given files and folders.

Nearly all of clang-tidy's time goes to the libraries' headers, once per translation unit. So the files of a folder are
joined into one unit. Files whose private names clash are checked again apart, which costs time and nothing else.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "tests"
GCC_ONLY = "-mtls-dialect=gnu2"  # nanobind adds it


@dataclass(frozen=True)
class Unit:
    files: tuple[Path, ...]
    flags: tuple[str, ...]


@cache
def emscripten_flags(compiler: str) -> list[str]:
    return shlex.split(subprocess.run([compiler, "--cflags"], capture_output=True, text=True, check=True).stdout)


def compiler_flags(command: str) -> tuple[str, ...]:
    words = shlex.split(re.sub(r"-Winvalid-pch .*cmake_pch\.hxx\b", "", command))
    if Path(words[0]).name == "em++":
        words[1:1] = emscripten_flags(words[0])
    # Lint the assertions too.
    return tuple(word for word in words[1 : words.index("-o")] if word not in ("-DNDEBUG", GCC_ONLY))


def units_of(build: Path, wanted: list[Path]) -> list[Unit]:
    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        is_ours = "cmake_pch" not in file.name and not {".venv", "_deps"} & set(file.parts)
        if is_ours and any(file.is_relative_to(path.resolve()) for path in wanted):
            # Highway includes such a file again for each instruction set, so it must stand alone.
            alone = "foreach_target.h" in file.read_text(encoding="utf-8")
            # A folder of tests has few files, and the same heavy headers as the next.
            folder = TESTS if file.is_relative_to(TESTS) else file.parent
            groups[file if alone else folder, compiler_flags(entry["command"])].append(file)
    units = [Unit(tuple(files), flags) for (_, flags), files in groups.items()]
    return sorted(units, key=lambda unit: -len(unit.files))


def run(program: str, unit: Unit) -> tuple[bool, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}"\n' for file in unit.files)
        joined.flush()
        source = str(unit.files[0]) if len(unit.files) == 1 else joined.name
        command = [program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", source, "--", *unit.flags]
        done = subprocess.run([*command, "-ferror-limit=0"], capture_output=True, text=True, check=False)
    return done.returncode == 0, done.stdout or done.stderr


def findings(program: str, unit: Unit) -> list[str]:
    clean, text = run(program, unit)
    if clean:
        return []
    if len(unit.files) == 1 or "[clang-diagnostic-error]" not in text:
        return [text]
    blamed = {Path(name) for name in re.findall(r"^(.+?):\d+:\d+: error:", text, re.MULTILINE)}
    apart = tuple(file for file in unit.files if file in blamed)
    if len(apart) in (0, len(unit.files)):
        apart = unit.files[::2]
    rest = tuple(file for file in unit.files if file not in apart)
    return findings(program, replace(unit, files=rest)) + findings(program, replace(unit, files=apart))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT])
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build folder")
    parser.add_argument("--clang-tidy", default="clang-tidy", help="the program")
    arguments = parser.parse_args()

    units = units_of(arguments.build, arguments.paths)
    failed = not units
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for texts in pool.map(lambda unit: findings(arguments.clang_tidy, unit), units):
            failed = failed or bool(texts)
            print("".join(texts), end="", flush=True)
    print(f"clang-tidy: {sum(len(unit.files) for unit in units)} files, {'not clean' if failed else 'clean'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
