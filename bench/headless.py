"""A QGIS without a window, for the benchmarks of the plugin."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qgis.core import QgsApplication

import geotour


@contextmanager
def qgis_with_plugin() -> Iterator[None]:
    """Start QGIS, Processing and the plugin. Layers have to be gone before the end."""
    application = QgsApplication([], False)
    application.initQgis()
    sys.path.append(str(Path(application.pkgDataPath(), "python", "plugins")))
    from processing.core.Processing import Processing

    Processing.initialize()
    plugin = geotour.classFactory(None)
    plugin.initProcessing()
    yield
    plugin.unload()
    application.exitQgis()
