"""The ZIP, installed in a fresh profile and run by qgis_process."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import EDDF, EDDF_TO_EDDM, EDDM, variable

# Debian's qgis_process is a wrapper that passes an option which the program refuses.
BESIDE_PYTHON = str(Path(sys.executable).parent)
QGIS_PROCESS = shutil.which("qgis_process.bin", path=BESIDE_PYTHON) or shutil.which("qgis_process", path=BESIDE_PYTHON)


class Profile:
    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "plugins" / "geotour" / "libgeotour.so"
        with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
            package.extractall(folder / "plugins")
        points = [{"type": "Point", "coordinates": [float(word) for word in at.split()]} for at in (EDDF, EDDM)]
        features = [{"type": "Feature", "properties": {}, "geometry": point} for point in points]
        (folder / "stops.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))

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

    def tour(self):
        enabled = self.qgis_process("plugins", "enable", "geotour")
        assert enabled.returncode == 0, enabled.stderr
        return self.qgis_process("run", "geotour:tour", "--json", "--", "INPUT=stops.geojson", "OUTPUT=routes.gpkg")


def test_the_zip_has_one_clean_folder():
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
        names = package.namelist()
    wanted = ("__init__.py", "metadata.txt", "LICENSE", "NOTICES", "libgeotour.so")
    assert {f"geotour/{name}" for name in wanted} <= set(names)
    assert all(name.startswith("geotour/") and "__pycache__" not in name for name in names)


def test_the_plugin_runs_with_its_own_library(tmp_path):
    done = Profile(tmp_path).tour()
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["results"]["TOTAL"] / 2 == pytest.approx(EDDF_TO_EDDM, abs=1e-5)
    assert (tmp_path / "routes.gpkg").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [(None, "cannot be loaded"), ('const char *geotour_version(void) { return "0.0.1"; }', "has version 0.0.1")],
)
def test_qgis_starts_without_the_right_library_and_says_what_to_do(tmp_path, source, cause):
    profile = Profile(tmp_path)
    profile.library.unlink()
    if source:
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", profile.library], input=source.encode(), check=True
        )
        profile.library.with_name("SHA256SUMS").write_text(hashlib.sha256(profile.library.read_bytes()).hexdigest())
    done = profile.tour()
    said = done.stdout + done.stderr
    assert done.returncode == 1
    assert cause in said
    assert "restart QGIS" in said
    assert "Traceback" not in said


def test_the_library_does_not_ask_for_the_concave_hull_that_geos_3_10_lacks(tmp_path):
    command = ["nm", "--dynamic", "--undefined-only", Profile(tmp_path).library]
    needed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "GEOSUnaryUnion_r" in needed
    assert "GEOSConcaveHull_r" not in needed
