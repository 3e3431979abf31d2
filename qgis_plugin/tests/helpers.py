"""Layers to put in, and ways to run the algorithms."""

import csv
import gzip
import os
from collections import namedtuple
from functools import cache
from operator import itemgetter
from pathlib import Path

import pytest
from qgis.core import (
    NULL,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsVectorLayer,
)

ROOT = Path(__file__).parents[2]
# Positions from OurAirports, and the geodesic between them in km.
EDDF, EDDM, EDDF_TO_EDDM = "8.55835 50.026706", "11.7861 48.353802", 299.90427
KM, METRES, NAUTICAL_MILES, MILES = 0, 1, 2, 3
LONG, SQUARE, SUMMARY = 0, 1, 2
WGS84, SPHERE, PLANE = 0, 1, 2
CPU, MCPU, GPU = 1, 2, 3
SAVINGS = 0


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.infos, self.warnings = [], []

    def pushInfo(self, text):
        self.infos.append(text)

    def pushWarning(self, text):
        self.warnings.append(text)


class Impatient(Log):
    """Cancels on seeing a cost."""

    def setProgressText(self, text):
        if text.startswith("Best so far on "):
            self.cancel()


def layer(*rows, fields="", shape="Point", crs="EPSG:4326"):
    """Make a layer. A row is a geometry, or a tuple of one and its attributes; "x y" is a point."""
    made = QgsVectorLayer(shape + "?" + "&".join(f"field={field}" for field in fields.split()), "stops", "memory")
    made.setCrs(QgsCoordinateReferenceSystem(crs))
    features = []
    for row in rows:
        geometry, *attributes = row if isinstance(row, tuple) else (row,)
        feature = QgsFeature()
        if isinstance(geometry, str):
            geometry = QgsGeometry.fromWkt(geometry if geometry[0].isalpha() else f"Point ({geometry})")
        if geometry is not None:
            feature.setGeometry(geometry)
        feature.setAttributes(attributes)
        features.append(feature)
    assert made.dataProvider().addFeatures(features)[0]
    return made


def airports(name="germany.csv"):
    with open(ROOT / "testdata" / name, encoding="utf-8", newline="") as file:
        rows = [(f"{row['lon']} {row['lat']}", row["id"], row["name"]) for row in csv.DictReader(file)]
    return layer(*rows, fields="id:string name:string")


Airport = namedtuple("Airport", "ident type iso_country iata_code longitude_deg latitude_deg")


@cache
def all_airports():
    path = Path(variable("GEOTOUR_DATA"), "airports", "ourairports-airports.csv.gz")
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        pick = itemgetter(*map(next(rows).index, Airport._fields))
        return [Airport(*pick(row)) for row in rows]


def our_airports(keep):
    """Make a layer of some of the 85,836 airports in the public data."""
    rows = (
        (QgsGeometry.fromPointXY(QgsPointXY(float(a.longitude_deg), float(a.latitude_deg))), a.ident, a.iata_code)
        for a in all_airports()
        if keep(a)
    )
    return layer(*rows, fields="ident:string iata_code:string")


def run(algorithm, parameters, log=None):
    import processing

    return processing.run(algorithm, parameters, feedback=log or Log())


def reprojected(stops, crs):
    return run("native:reprojectlayer", {"INPUT": stops, "TARGET_CRS": crs, "OUTPUT": "memory:"})["OUTPUT"]


def tour(stops, log=None, **parameters):
    """Plan with a short search, unless the parameters say otherwise."""
    outputs = {"OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"}
    return run("geotour:tour", {"INPUT": stops, "ITERATIONS": 2000, **outputs, **parameters}, log)


def matrix(points, log=None, **parameters):
    return run("geotour:matrix", {"INPUT": points, "OUTPUT": "memory:", **parameters}, log)["OUTPUT"]


def distances(output):
    return dict(zip(zip(column(output, "InputID"), column(output, "TargetID")), column(output, "Distance")))


def refusal(stops, log=None, by=tour, **parameters):
    with pytest.raises(QgsProcessingException) as caught:
        by(stops, log, **parameters)
    assert "Traceback" not in str(caught.value)
    return str(caught.value)


def column(output, name):
    opened = QgsVectorLayer(output) if isinstance(output, str) else output
    return [None if feature[name] == NULL else feature[name] for feature in opened.getFeatures()]


def content(path):
    output = QgsVectorLayer(path)
    return output.fields().names(), [(row.attributes(), row.geometry().asWkb()) for row in output.getFeatures()]


def shapes(output):
    return [feature.geometry() for feature in output.getFeatures()]


def no_gpu():
    """Return why there is no GPU, or None."""
    from geotour import installation

    return installation.library().devices().get("no_gpu")


def variable(name):
    if not os.environ.get(name):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not set")
    return os.environ[name]
