"""Each way of installing Hooke, followed outside the checkout, runs a scene to its closed form.

`./dev test packages` makes the packages in dist/native and then runs this.
"""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from package import NATIVE, ROOT, SHARING_OBJECTS, copy_source

HUNG = 1800  # seconds; enough to compile everything, should ccache not serve
# A symmetric top that bobs on a spring through its centre, along (2, 1, 2)/3. Its spin precesses at (I₃/I₁ − 1)·ω₃.
BOB = {"mass": 1, "inertia": [1, 1, 1.5], "position": [2.2, 1.1, 2.2], "angular_velocity": [1, 0, 4]}
SCENE = {
    "hooke": 2,
    "dimensions": 3,
    "parts": [
        {"type": "body", "id": "bob", **BOB},
        {"type": "spring", "id": "coil", "a": [0, 0, 0], "b": "bob", "stiffness": 100, "rest_length": 3},
    ],
    "run": {"until": 1, "sample": 0.5, "tolerance": 1e-10},
    "record": ["bob.x", "bob.wx_body"],
}
AT_END = {"bob.x": 2 + 0.2 * math.cos(10), "bob.wx_body": math.cos(2)}
IN_PYTHON = """import hooke
result = hooke.run(hooke.Scene.load('scene.json'))
print(result['bob.x'][-1], result['bob.wx_body'][-1], sep=',')
"""
IN_CPP = """#include <hooke/simulation.hpp>
#include <cstdio>
int main() {
  hooke::Simulation simulation(hooke::Scene::load("scene.json"));
  simulation.advance_to(1);
  std::printf("%.17g,%.17g", simulation.value("bob.x"), simulation.value("bob.wx_body"));
}
"""


def documented_project():
    page = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    return re.search(r"^```cmake\n(cmake_minimum_required.*?)^```", page, re.MULTILINE | re.DOTALL)[1]


class Installing(unittest.TestCase):
    """The tests of the packages that are made both for this system and for others, as release.py has them."""

    packages = NATIVE
    # The manylinux policy counts zlib as part of the system.
    libraries = r"(libc|libm|libstdc\+\+|libgcc_s|libpthread|libdl|libz|ld-linux.*)\.so\.\d"
    debian_packages = frozenset({"libc6", "libgcc-s1", "libstdc++6", "zlib1g"})
    binaries = ("linux64/scene.so",)

    def made(self, pattern):
        (package,) = self.packages.glob(pattern)
        return package

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="hooke-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        (self.folder / "scene.json").write_text(json.dumps(SCENE))

    def do(self, *words, status=0, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HOOKE_", "PYTHON"))}
        done = subprocess.run(
            words, cwd=self.folder, env=inherited | settings, capture_output=True, text=True, timeout=HUNG, check=False
        )
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
        return done

    def check_answer(self, text):
        for found, expected in zip(text.split(",")[-2:], AT_END.values(), strict=True):
            self.assertAlmostEqual(float(found), expected, delta=1e-8)

    def check_page(self, name, unbuilt):
        page = (self.folder / name).read_text(encoding="utf-8")
        self.assertIn("bob.x", page)
        # A page that is built has its script within it.
        self.assertNotRegex(page[:4000], r"<script[^>]* src=")
        self.assertGreater(len(page), 20 * (ROOT / "editor" / unbuilt).stat().st_size)

    def check_program(self, *hooke, has_editor=True):
        self.check_answer(self.do(*hooke, "run", "scene.json").stdout)
        self.do(*hooke, "run", "scene.json", "--report", "run.html")
        self.check_page("run.html", "report.html")
        if has_editor:
            self.do(*hooke, "edit", "scene.json", "--out", "edit.html")
            self.check_page("edit.html", "editor.html")
        else:
            self.assertIn("Emscripten", self.do(*hooke, "edit", "--out", "edit.html", status=2).stderr)
        self.do(*hooke, "export", "scene.json", "--fmu", "scene.fmu")
        with zipfile.ZipFile(self.folder / "scene.fmu") as unit:
            binaries = [entry for entry in unit.infolist() if entry.filename.startswith("binaries/")]
        self.assertEqual([entry.filename for entry in binaries], [f"binaries/{name}" for name in self.binaries])
        for entry in binaries:
            self.assertLess(entry.compress_size, entry.file_size / 2)

    def check_binary(self, binary):
        needed = re.findall(r"\(NEEDED\).*\[(.*)\]", self.do("readelf", "--dynamic", binary, LC_ALL="C").stdout)
        self.assertIn("libc.so.6", needed)
        self.assertEqual([name for name in needed if not re.fullmatch(self.libraries, name)], [], binary)
        if binary.name == "hooke-fmu.so":
            self.assertNotIn("libz.so.1", needed)

    def check_files(self, prefix):
        self.assertIn("Eigen", (prefix / "share/hooke/NOTICES.txt").read_text(encoding="utf-8"))
        self.assertIn("MIT", (prefix / "share/hooke/LICENSE").read_text(encoding="utf-8"))
        for binary in [prefix / "bin/hooke", *prefix.rglob("*.so")]:
            self.check_binary(binary)

    def pip_install(self, *words, **settings):
        """Returns the new environment's folder of commands, and what pip said."""
        self.do(sys.executable, "-m", "venv", "environment")
        commands = self.folder / "environment/bin"
        said = self.do(commands / "pip", "install", "--verbose", "--no-compile", *words, **settings)
        self.check_answer(self.do(commands / "python", "-c", IN_PYTHON).stdout)
        self.check_files(next(self.folder.glob("environment/lib/*/site-packages/hooke")))
        return commands, said.stdout + said.stderr

    def check_project(self, text, *options):
        (self.folder / "CMakeLists.txt").write_text(text)
        (self.folder / "main.cpp").write_text(IN_CPP)
        self.do("cmake", "-S", ".", "-B", "build", "-G", "Unix Makefiles", *options)
        self.do("cmake", "--build", "build", "--parallel", str(os.cpu_count()))
        self.check_answer(self.do(self.folder / "build/bounce").stdout)

    def test_the_wheel(self):
        commands, _ = self.pip_install(self.made("hooke-*.whl"))
        self.check_program(commands / "hooke")

    def test_the_source_distribution_has_the_pages_and_nothing_else_built(self):
        with tarfile.open(self.made("hooke-*[0-9].[0-9].tar.gz")) as archive:
            names = {name.partition("/")[2] for name in archive.getnames()}
        self.assertLessEqual({"pages/editor.html", "pages/report.html", "LICENSE", "NOTICES.txt"}, names)
        self.assertEqual([name for name in names if name.startswith(("build", "dist")) or "node_modules" in name], [])

    def test_the_tarball(self):
        self.do("tar", "xf", self.made("hooke-*-linux-*.tar.gz"))
        prefix = next(self.folder.glob("hooke-*")).rename(self.folder / "moved elsewhere")
        self.check_files(prefix)
        (self.folder / "link").symlink_to(prefix / "bin/hooke")
        self.check_program(self.folder / "link")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this system has no Debian packages")
    def test_the_deb(self):
        package = self.made("hooke_*.deb")
        depends = self.do("dpkg-deb", "--field", package, "Depends").stdout
        self.assertEqual({item.split()[0] for item in depends.split(",")}, self.debian_packages)
        self.do("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root/usr"
        self.assertIn("Eigen", (prefix / "share/doc/hooke/copyright").read_text(encoding="utf-8"))
        self.check_files(prefix)
        self.check_program(prefix / "bin/hooke")
        self.check_project(documented_project(), f"-DCMAKE_PREFIX_PATH={prefix}")


class Installs(Installing):
    def test_pip_from_git_with_node_and_no_emscripten(self):
        copy_source(self.folder / "hooke.git")
        git = ["git", "-C", "hooke.git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        self.do(*git, "init")
        self.do(*git, "add", ".")
        self.do(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The source")
        address = f"git+file://{self.folder}/hooke.git"
        commands, said = self.pip_install(address, CMAKE_ARGS="-DHOOKE_EMCMAKE=OFF", **SHARING_OBJECTS)
        self.assertIn("needs Emscripten", said)
        self.check_program(commands / "hooke", has_editor=False)

    def test_the_installed_library(self):
        self.do("cmake", "--install", ROOT / "build", "--prefix", self.folder / "installed")
        prefix = (self.folder / "installed").rename(self.folder / "moved elsewhere")
        for file in prefix.rglob("*.cmake"):
            self.assertNotRegex(file.read_text(), rf"(?i)eigen|nlohmann|fmt|/usr/|{re.escape(str(ROOT))}/")
        self.assertLessEqual(len(documented_project().splitlines()), 10)
        self.check_project(documented_project(), f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_add_subdirectory_builds(self):
        copy_source(self.folder / "hooke")
        # With this build folder and these flags, ccache has the objects.
        text = re.sub(
            r"find_package\(hooke.*", "add_subdirectory(hooke ${PROJECT_SOURCE_DIR}/hooke/build)", documented_project()
        )
        self.check_project(text, "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG")

    def test_add_subdirectory_forces_nothing_on_the_parent(self):
        text = re.sub(r"find_package\(hooke.*", f'add_subdirectory("{ROOT}" hooke)', documented_project())
        (self.folder / "CMakeLists.txt").write_text(text)
        (self.folder / "main.cpp").write_text(IN_CPP)
        self.do("cmake", "-S", ".", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", CXXFLAGS="")
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (self.folder / "build/CMakeCache.txt").read_text())
        compiled = json.loads((self.folder / "build/compile_commands.json").read_text())
        targets = {re.search(r"CMakeFiles/(\w+)\.dir", entry["command"])[1]: entry["command"] for entry in compiled}
        self.assertEqual(set(targets), {"bounce", "hooke"})
        self.assertEqual(re.findall(r" (-[WfODI]\S*|-isystem)", targets["bounce"]), [f"-I{ROOT}/include"])
        self.assertNotIn(" -O", targets["hooke"])
        self.do("cmake", "--install", "build", "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())

    def test_without_node_the_build_says_what_the_pages_need(self):
        said = self.do("cmake", "-S", ROOT, "-B", "build", "-DHOOKE_NODE=OFF").stderr
        self.assertRegex(said, "without its pages.*Node.*Emscripten")
        targets = self.do("cmake", "--build", "build", "--target", "help").stdout
        self.assertIn("hooke_cli", targets)
        self.assertNotIn("hooke_pages", targets)


if __name__ == "__main__":
    unittest.main(defaultTest="Installs")
