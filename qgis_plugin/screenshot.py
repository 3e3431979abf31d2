"""Takes the pictures in docs/images by following the tutorial. `make screenshots` runs it inside QGIS."""

from __future__ import annotations

import os
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import processing
import pyplugin_installer  # type: ignore[import-not-found]
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsFillSymbol,
    QgsLayoutExporter,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtWidgets import QAction, QDockWidget, QToolBar, QTreeView
from qgis.utils import iface, plugins

Pauses = Iterator[float]  # A step yields the seconds for which QGIS is to go on by itself.
project, window = QgsProject.instance(), iface.mainWindow()


def choose(entry: str) -> None:
    next(action for action in window.findChildren(QAction) if action.text() == entry).trigger()


def open_sample() -> Pauses:
    pyplugin_installer.instance().installFromZipFile(os.environ["GEOTOUR_PLUGIN_ZIP"])
    choose("Open the sample project")
    for dock in window.findChildren(QDockWidget):
        dock.setVisible(dock.objectName() in ("Layers", "ProcessingToolbox"))
    for bar in window.findChildren(QToolBar):
        bar.setVisible(bar.objectName() in ("mFileToolBar", "mMapNavToolBar", "mAttributesToolBar"))
    toolbox = window.findChild(QDockWidget, "ProcessingToolbox")
    toolbox.searchBox.setText("geotour")
    toolbox.findChild(QTreeView).expandAll()
    window.resize(1280, 820)
    yield 1
    window.resizeDocks([window.findChild(QDockWidget, "Layers"), toolbox], [385, 290], Qt.Orientation.Horizontal)
    yield 1


def run(algorithm: str, picture: str = "", **parameters: Any) -> Pauses:
    """Run an algorithm from its dialog, in place of the earlier results. The dialog may be saved as a picture."""
    for group in project.layerTreeRoot().findGroups():
        project.layerTreeRoot().removeChildNode(group)
    airports, canvas = parameters.setdefault("INPUT", project.mapLayer("sample_airports")), iface.mapCanvas()
    dialog = processing.createAlgorithmDialog(algorithm, parameters)
    dialog.show()
    if picture:
        yield 1
        save(dialog.grab().toImage(), picture)
    dialog.runButton().click()
    while not dialog.wasExecuted():
        yield 0.2
    dialog.close()
    plugins["processing"].resultsDock.hide()
    yield 0.5
    canvas.setExtent(canvas.mapSettings().layerExtentToOutputExtent(airports, airports.extent()).scaled(1.12))
    canvas.refresh()
    iface.messageBar().clearWidgets()
    yield 3


def save(picture: QImage, name: str) -> None:
    """Save a picture in its 256 most common shades, which takes a third of the bytes."""
    pixels = Counter(picture.pixel(x, y) for x in range(picture.width()) for y in range(picture.height()))
    shades: dict[int, int] = {}
    for colour, _ in pixels.most_common():
        shades.setdefault(colour & 0xF8F8F8, colour)
    small = picture.convertToFormat(QImage.Format.Format_Indexed8, list(shades.values())[:256])
    if not small.save(f"docs/images/{name}.png", quality=0):
        raise OSError(f"cannot write {name}.png")


def inspect_norway() -> Pauses:
    """Plan the inspection, and print the upper part of its sixth page."""
    project.clear()
    choose("Open the inspection sample")
    yield 1
    yield from run("geotour:fleet", "dialog", VEHICLES=1, UNIT=2, SPEED=250, SHIFT="08:00-16:00", DAYS=14, SERVICE="90")
    choose("Make a print layout of the plan")
    yield 1
    [designer] = iface.openLayoutDesigners()
    [layout] = project.layoutManager().printLayouts()
    layout.atlas().seekTo(5)
    page = QgsLayoutExporter(layout).renderPageToImage(0, dpi=96)
    save(page.copy(0, 0, page.width(), page.height() * 7 // 10), "page")
    designer.close()
    yield 1


def compare_the_world() -> Pauses:
    """Compare the back ends on the airports of the world, in place of the sample."""
    project.clear()
    countries = QgsVectorLayer(f"{QgsApplication.pkgDataPath()}/resources/data/world_map.gpkg|layername=countries")
    countries.setName("countries")
    countries.renderer().setSymbol(QgsFillSymbol.createSimple({"color": "#eeeeea", "outline_style": "no"}))
    table = f"{Path('testdata/airports.csv').resolve().as_uri()}?xField=lon&yField=lat&crs=EPSG:4326"
    airports = QgsVectorLayer(table, "airports", "delimitedtext")
    project.addMapLayers([airports, countries])
    yield 1  # QGIS gives the project its first layer's CRS.
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:8857"))
    project.layerTreeRoot().findLayer(airports).setItemVisibilityChecked(False)
    window.findChild(QDockWidget, "ProcessingToolbox").hide()
    window.resize(1900, 860)
    yield 1
    window.resizeDocks([window.findChild(QDockWidget, "Layers")], [470], Qt.Orientation.Horizontal)
    yield from run("geotour:compare", INPUT=airports, DEPOT="EDDF")


def tutorial() -> Pauses:
    yield from open_sample()
    yield from run("geotour:fleet", FLEET=project.mapLayer("sample_aircraft"), SERVICE="15")
    save(window.grab().toImage(), "fleet")
    yield from run("geotour:tour")
    save(iface.mapCanvas().grab().toImage(), "tour")
    yield from inspect_norway()
    yield from compare_the_world()
    save(window.grab().toImage(), "compare")


def play(steps: Pauses) -> None:
    """Take the next step, and end QGIS after the last without its question about the project."""
    try:
        QTimer.singleShot(round(1000 * next(steps)), lambda: play(steps))
    except StopIteration:
        os._exit(0)
    except Exception:  # noqa: BLE001 - QGIS would show it in a window that nobody sees
        traceback.print_exc()
        os._exit(1)


QTimer.singleShot(1000, lambda: play(tutorial()))
