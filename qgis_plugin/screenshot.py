"""Takes docs/images/compare.png. Run it inside QGIS from the project's root, as docs/qgis.md shows."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import processing
import qgis.utils
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFillSymbol,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProject,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QDockWidget, QTreeView

iface, project = qgis.utils.iface, QgsProject.instance()
window = iface.mainWindow()


def add_countries() -> None:
    path = Path(os.environ["GEOTOUR_DATA"], "areas", "ne_110m_admin_0_countries.geojson")
    countries = QgsVectorLayer(str(path), "Natural Earth")
    countries.renderer().setSymbol(QgsFillSymbol.createSimple({"color": "#f7f5f0", "outline_color": "#d5d2ca"}))
    project.addMapLayer(countries)
    iface.mapCanvas().setCanvasColor(QColor("#e3edf5"))


def add_airports() -> QgsVectorLayer:
    uri = Path("testdata/germany.csv").resolve().as_uri() + "?xField=lon&yField=lat&crs=EPSG:4326"
    airports = QgsVectorLayer(uri, "airports", "delimitedtext")
    dot = {"color": "white", "outline_color": "#223", "outline_width": "0.35", "size": "2.4"}
    airports.renderer().setSymbol(QgsMarkerSymbol.createSimple(dot))
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression, labels.dist = "if(type = 'large_airport', id, '')", True, 1.8
    text = labels.format()
    text.setSize(8)
    text.buffer().setEnabled(True)
    labels.setFormat(text)
    airports.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    airports.setLabelsEnabled(True)
    project.addMapLayer(airports, False)
    return airports


def compare() -> None:
    sys.path.insert(0, "qgis_plugin")
    qgis.utils.loadPlugin("geotour")
    qgis.utils.startPlugin("geotour")
    add_countries()
    airports = add_airports()
    sinks = {f"OUTPUT_{backend}": "TEMPORARY_OUTPUT" for backend in ("CPU", "MCPU", "GPU")}
    processing.runAndLoadResults("geotour:compare", {"INPUT": airports, "DEPOT": "EDDF", **sinks})
    project.layerTreeRoot().insertLayer(0, airports)
    for dock in window.findChildren(QDockWidget):
        dock.setVisible(dock.objectName() in ("Layers", "ProcessingToolbox"))
    toolbox = window.findChild(QDockWidget, "ProcessingToolbox")
    toolbox.searchBox.setText("geotour")
    toolbox.findChild(QTreeView).expandAll()
    window.resize(1280, 900)
    QTimer.singleShot(1000, lambda: frame(airports))


def frame(airports: QgsVectorLayer) -> None:
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:25832"))
    canvas = iface.mapCanvas()
    canvas.setExtent(canvas.mapSettings().layerExtentToOutputExtent(airports, airports.extent()).scaled(1.04))
    canvas.refresh()
    iface.messageBar().clearWidgets()
    QTimer.singleShot(3000, save)


def save() -> None:
    picture = window.grab().toImage()
    os._exit(0 if picture.save("docs/images/compare.png", quality=0) else 1)


QTimer.singleShot(1000, compare)
