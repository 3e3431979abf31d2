"""A new user's first minutes, and an upgrade, in the QGIS application with a fresh profile."""

import hashlib
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import variable


def write_upgrade(path):
    """Pack a later version. Its library is short, so it would cut off a loaded one that it is written over."""
    library = b"a later library"
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package, zipfile.ZipFile(path, "w") as upgrade:
        changed = {
            "geotour/libgeotour.so": library,
            "geotour/SHA256SUMS": hashlib.sha256(library).hexdigest(),
            "geotour/metadata.txt": re.sub(rb"\nversion=.*", b"\nversion=99.0", package.read("geotour/metadata.txt")),
        }
        for name in package.namelist():
            upgrade.writestr(name, changed.get(name) or package.read(name))


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder, programs = tmp_path_factory.mktemp("window"), Path(sys.executable).parent
    write_upgrade(folder / "upgrade.zip")
    unwanted = ("GEOTOUR_LIBRARY", "QGIS_CUSTOM_CONFIG_PATH", "QT_QPA_PLATFORM")  # QGIS 3.22 crashes offscreen.
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    environment["GEOTOUR_TEST_FOLDER"] = str(folder)
    script = Path(__file__).with_name("in_window.py")
    command = ["xvfb-run", "-a", programs / "qgis", "--nologo", "--noversioncheck", "--profiles-path", folder]
    command += ["--globalsettingsfile", script.parents[1] / "offline.ini", "--code", script]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr + done.stdout
    return json.loads((folder / "seen.json").read_text())


def test_the_menu_opens_a_copy_of_the_sample(seen):
    assert seen["project"].endswith("/profiles/default/geotour/sample/germany.qgs")
    assert seen["layers"] == {"airports": 73, "aircraft": 3, "closed area": 1, "countries": 16}
    assert seen["crs"] == "EPSG:25832"


def test_the_dialog_needs_only_a_press_on_run(seen):
    assert seen["tour"] == ["geotour: 4,398.5 km", ["Stops in order", 74], ["Routes", 1]]
    assert seen["warnings"] == []


def test_a_second_tour_plans_the_same_stops_and_not_the_result(seen):
    assert seen["second tour"] == seen["tour"]


def test_help_opens_the_manual_at_the_algorithm(seen):
    assert seen["help"] == ["plan-routes-for-a-fleet", "The QGIS plugin"]


def test_the_model_is_in_the_toolbox_and_runs(seen):
    assert seen["model"] == ["geotour: 1,689.7 km", ["Stops in order", 11], ["Routes", 1]]


def test_the_actions_change_a_plan_and_the_locks_outlast_a_new_search(seen):
    for step in ("recounted", "planned again"):
        name, *stops = seen[step]
        assert stops == [True, 3, "unserved"]  # EDDK is first, EDDE on vehicle 3, and EDAC out.
        assert "1 of 70 stops unserved" in name
    assert (seen["shown"], seen["pages"]) == ([True, False, False], [4])


def test_an_upgrade_over_the_loaded_library_asks_for_a_restart(seen):
    assert any("restart QGIS" in message and "not 99.0" in message for message in seen["messages"])
    assert seen["menus"] == 1
