"""A headless QGIS, started only for the tests that ask for it."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ["PROJ_NETWORK"] = "OFF"  # conda-forge's PROJ would fetch grids.
os.environ["GEOTOUR_ROAD_CACHE"] = "off"


@pytest.fixture(scope="session")
def application(tmp_path_factory):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["QGIS_CUSTOM_CONFIG_PATH"] = str(tmp_path_factory.mktemp("profile"))
    from qgis.core import QgsApplication

    started = QgsApplication([], True)
    started.initQgis()
    sys.path.append(str(Path(started.pkgDataPath(), "python", "plugins")))
    from processing.core.Processing import Processing

    import geotour

    Processing.initialize()
    plugin = geotour.classFactory(None)
    plugin.initProcessing()
    yield started
    plugin.unload()
    started.exitQgis()


@pytest.fixture
def project(application):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    QgsProject.instance().clear()
