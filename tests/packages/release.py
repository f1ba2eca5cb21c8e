"""The packages that are for other machines: each runs the scene of installs.py, and needs no more than it says.

`./dev test release` makes them in dist/ and then runs this.
"""

import re
import shutil
import sys
import unittest
import zipfile

import fmpy
from fmpy.simulation import instantiate_fmu
from installs import AT_END, Installing
from package import DIST, PLATFORM
from wine_host import WINE, host

NEWEST_GLIBC = (2, 28)


class Release(Installing):
    packages = DIST
    libraries = r"(libc|libm|libpthread|libdl|librt|ld-linux.*)\.so\.\d"
    debian_packages = frozenset({"libc6"})
    binaries = ("linux64/scene.so", "win64/scene.dll")

    def check_binary(self, binary):
        super().check_binary(binary)
        facts = self.do("readelf", "--dynamic", "--version-info", binary, LC_ALL="C").stdout
        versions = [tuple(map(int, version.split("."))) for version in re.findall(r"Name: GLIBC_([\d.]+)", facts)]
        self.assertLessEqual(max(versions), NEWEST_GLIBC, binary)
        self.assertNotRegex(facts, "RPATH|RUNPATH|GLIBC_[A-Z]", binary)

    def check_program(self, *hooke, has_editor=True):
        """Its unit also starts on Linux, and goes on from there on Windows."""
        super().check_program(*hooke, has_editor=has_editor)
        unit = self.folder / "unit"
        fmpy.extract(self.folder / "scene.fmu", unit)
        self.check_binary(unit / "binaries/linux64/scene.so")
        instance = instantiate_fmu(str(unit), fmpy.read_model_description(unit))
        instance.setupExperiment()
        instance.enterInitializationMode()
        instance.exitInitializationMode()
        instance.doStep(0, 0.4)
        for output, expected in AT_END.items():
            (self.folder / "state").write_bytes(instance.serializeFMUstate(instance.getFMUstate()))
            done = host(unit, output, 1, self.folder / "state")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertAlmostEqual(float(done.stdout), expected, delta=1e-8)
        instance.freeInstance()

    def test_the_wheel_passes_auditwheel(self):
        said = self.do(sys.executable, "-m", "auditwheel", "show", self.made(f"hooke-*-{PLATFORM}.whl")).stdout
        tag = re.search(r'consistent with the following platform tag: "manylinux_(\d+)_(\d+)_', " ".join(said.split()))
        self.assertLessEqual((int(tag[1]), int(tag[2])), NEWEST_GLIBC)

    def test_the_zip_for_windows(self):
        with zipfile.ZipFile(self.made("hooke-*-windows-*.zip")) as archive:
            archive.extractall(self.folder)
        prefix = shutil.move(next(self.folder.glob("hooke-*")), self.folder / "déplacé 振動")
        self.assertIn("winpthreads", (prefix / "share/hooke/NOTICES.txt").read_text(encoding="utf-8"))
        self.check_program(WINE, prefix / "bin/hooke.exe")


if __name__ == "__main__":
    unittest.main(defaultTest="Release")
