"""Makes the packages, from the programs and the pages that `./dev package` has built.

They go in dist/. With `native` they are made with this system's compiler, for systems like it, and go in dist/native.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
NATIVE = DIST / "native"
PLATFORM = "manylinux_2_28_x86_64"
# With the same compiler, and the build folder in the same place in the source, ccache knows the library's objects.
SHARING_OBJECTS = {"SKBUILD_BUILD_DIR": "build", "CXX": os.environ.get("CXX", "c++")}


def do(*words: str | Path, cwd: Path, **settings: str) -> None:
    subprocess.run(words, cwd=cwd, env=os.environ | settings, check=True, stdout=sys.stderr)


def copy_source(folder: Path) -> None:
    """Copies what git does not ignore, as it now stands."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)


def make_for_python(scratch: Path, made: Path, *options: str, **settings: str) -> None:
    """The wheel is built from the source distribution, which proves that whole."""
    source = scratch / "source"
    copy_source(source)
    (source / "pages").mkdir()
    for page in ("editor.html", "report.html"):
        shutil.copy(ROOT / "build/pages" / page, source / "pages")
    do(sys.executable, "-m", "build", "--outdir", made, *options, source, cwd=scratch, HOOKE_PAGES="", **settings)


def make_native(scratch: Path, made: Path) -> None:
    do("cpack", "-B", made, cwd=ROOT / "build")
    make_for_python(scratch, made, **SHARING_OBJECTS)


def make_portable(scratch: Path, made: Path) -> None:
    for build in ("build-manylinux", "build-windows"):
        do("cpack", "-B", made, cwd=ROOT / build)
    make_for_python(
        scratch,
        made,
        f"-Ccmake.define.CMAKE_TOOLCHAIN_FILE={ROOT}/cmake/toolchains/manylinux.cmake",
        f"-Ccmake.define.HOOKE_OTHER_RUNTIMES={ROOT}/build-windows/hooke-fmu.dll",
        SKBUILD_BUILD_DIR="build-manylinux",
    )
    (wheel,) = made.glob("*.whl")
    # It gives the wheel the platform's name, and refuses one that needs more than that has.
    repair = ["auditwheel", "repair", "--plat", PLATFORM, "--only-plat"]
    with_patchelf = f"{os.environ['HOOKE_CONDA']}/bin:{os.environ['PATH']}"  # Debian's is too old for it
    do(sys.executable, "-m", *repair, "--wheel-dir", made, wheel, cwd=scratch, PATH=with_patchelf)
    wheel.unlink()


def main() -> None:
    make, folder = (make_native, NATIVE) if sys.argv[1:] == ["native"] else (make_portable, DIST)
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made")
        try:
            make(Path(scratch), made)
        except subprocess.CalledProcessError as error:
            sys.exit(f"No packages were made, because `{' '.join(map(str, error.cmd))}` failed.")
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("hooke[-_]*"):
            if old.suffix in (".gz", ".deb", ".whl", ".zip"):
                old.unlink()
        for package in sorted(file for file in made.iterdir() if file.is_file()):
            print(Path(shutil.copy(package, folder)).relative_to(ROOT))


if __name__ == "__main__":
    main()
