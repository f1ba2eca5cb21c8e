"""Runs an unpacked unit's Windows library in host.cpp, under Wine."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

WINE = Path(__file__).resolve().with_name("wine.sh")
HELPERS = WINE.parents[2] / "build-windows/tests/windows"


def on_drive(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def host(unit: Path, output: str, until: float, state: Path, uri: str = "") -> "subprocess.CompletedProcess[str]":
    description = ElementTree.parse(unit / "modelDescription.xml").getroot()
    references = {item.attrib["name"]: item.attrib["valueReference"] for item in description.iter("ScalarVariable")}
    (library,) = unit.glob("binaries/win64/*.dll")
    uri = uri or (unit / "resources").as_uri().replace("///", "///Z:/")
    words = [on_drive(library), uri, description.attrib["guid"], references[output], str(until), on_drive(state)]
    return subprocess.run(
        [WINE, HELPERS / "host.exe", *words], capture_output=True, encoding="utf-8", timeout=300, check=False
    )
