"""The ZIP, installed in a fresh profile and run by qgis_process."""

import ast
import configparser
import os
import runpy
import shutil
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pytest
from helpers import airports, refusal, run, variable

from geotour import installation

pytestmark = pytest.mark.usefixtures("project")

# Debian's qgis_process is a wrapper that passes an option which the program refuses.
BESIDE_PYTHON = str(Path(sys.executable).parent)
QGIS_PROCESS = shutil.which("qgis_process.bin", path=BESIDE_PYTHON) or shutil.which("qgis_process", path=BESIDE_PYTHON)


class Profile:
    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "plugins" / "geotour" / "libgeotour.so"
        with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
            package.extractall(folder / "plugins")
        settings = folder / "profile" / "profiles" / "default" / "QGIS" / "QGIS3.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text("[PythonPlugins]\ngeotour=true\n")  # as "qgis_process plugins enable geotour" does
        run("native:savefeatures", {"INPUT": airports(), "OUTPUT": str(folder / "stops.gpkg")})

    def qgis_process(self, *arguments):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GEOTOUR_")}
        environment.update(
            QT_QPA_PLATFORM="offscreen",
            QGIS_CUSTOM_CONFIG_PATH=str(self.folder / "profile"),
            QGIS_PLUGINPATH=str(self.folder / "plugins"),
            PATH=BESIDE_PYTHON + os.pathsep + os.environ["PATH"],
        )
        command = [QGIS_PROCESS, *arguments]
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)


def test_the_zip_has_one_clean_folder():
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
        names = package.namelist()
    wanted = ("__init__.py", "metadata.txt", "LICENSE", "NOTICES", "libgeotour.so")
    assert {f"geotour/{name}" for name in wanted} <= set(names)
    assert all(name.startswith("geotour/") and "__pycache__" not in name for name in names)


def test_qgis_starts_without_the_library_and_says_what_to_do(tmp_path):
    profile = Profile(tmp_path)
    profile.library.unlink()
    done = profile.qgis_process("run", "geotour:tour", "--", "INPUT=stops.gpkg")
    said = done.stdout + done.stderr
    assert done.returncode == 1
    assert "cannot be loaded" in said
    assert "restart QGIS" in said
    assert "Traceback" not in said


def test_a_library_of_another_version_is_named_with_what_to_do(tmp_path, monkeypatch):
    source = b'const char *geotour_version(void) { return "0.0.1"; }'
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "older.so"], input=source, check=True)
    monkeypatch.setenv("GEOTOUR_LIBRARY", str(tmp_path / "older.so"))
    monkeypatch.setattr(installation, "library", installation.library.__wrapped__)  # without its cache
    message = refusal(airports())
    assert "has version 0.0.1" in message
    assert "restart QGIS" in message


def test_a_library_that_is_cut_short_is_refused_before_it_can_crash(tmp_path, monkeypatch):
    library = Profile(tmp_path).library
    os.truncate(library, library.stat().st_size // 2)
    monkeypatch.delenv("GEOTOUR_LIBRARY")
    monkeypatch.setattr(installation, "FOLDER", library.parent)
    monkeypatch.setattr(installation, "OWN_LIBRARY", library)
    monkeypatch.setattr(installation, "library", installation.library.__wrapped__)
    assert "it is damaged" in refusal(airports())


def test_the_library_does_not_ask_for_the_concave_hull_that_geos_3_10_lacks(tmp_path):
    command = ["nm", "--dynamic", "--undefined-only", Profile(tmp_path).library]
    needed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "GEOSUnaryUnion_r" in needed
    assert "GEOSConcaveHull_r" not in needed


def test_qgis_4_takes_the_plugin_for_compatible(application):
    rules = runpy.run_path(str(Path(application.pkgDataPath(), "python/pyplugin_installer/version_compare.py")))
    metadata = configparser.ConfigParser()
    metadata.read(installation.FOLDER / "metadata.txt")
    versions = [metadata["general"][f"qgis{end}Version"] for end in ("Minimum", "Maximum")]
    assert [rules["isCompatible"](version, *versions) for version in ("3.16.0", "3.22.16", "4.0.0")] == [
        False,
        True,
        True,
    ]


def test_no_enum_is_named_without_its_scope_which_qt_6_would_refuse():
    classes = {}
    for module in ("qgis.core", "qgis.PyQt.QtCore", "qgis.PyQt.QtGui"):
        classes.update(vars(import_module(module)))
    unscoped = set()
    for path in installation.FOLDER.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in classes:
                value = getattr(classes[node.value.id], node.attr, None)
                if isinstance(value, int) and type(value) is not int:
                    unscoped.add(f"{path.name}: {node.value.id}.{node.attr}")
    assert not unscoped
