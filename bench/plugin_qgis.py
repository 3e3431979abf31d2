"""Times the plugin's share of a tour beside a bare copy. The arguments are a folder to write to and world.csv.gz."""

import csv
import gc
import gzip
import json
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

from headless import qgis_with_plugin
from qgis.core import (
    Qgis,
    QgsFeature,
    QgsFeatureSink,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingUtils,
    QgsVectorLayer,
)

from geotour.binding import Job

ROUNDS = 3
FIELDS = {"id": str, "name": str, "country": str, "type": str, "lat": float, "lon": float}


def airports(path: str) -> QgsVectorLayer:
    """Return the file's rows as a temporary layer."""
    fields = "&".join(f"field={name}:{'string' if kind is str else 'double'}" for name, kind in FIELDS.items())
    layer, features = QgsVectorLayer(f"Point?crs=EPSG:4326&{fields}", "airports", "memory"), []
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            features.append(QgsFeature())
            features[-1].setGeometry(QgsGeometry.fromPointXY(QgsPointXY(float(row["lon"]), float(row["lat"]))))
            features[-1].setAttributes([kind(row[name]) for name, kind in FIELDS.items()])
    layer.dataProvider().addFeatures(features)
    return layer


def copy(layer: QgsVectorLayer, place: Callable[[], str]) -> float:
    """Return the seconds in which a plain loop reads each feature, with its attributes, and writes it to a sink."""
    context, fields, began = QgsProcessingContext(), layer.fields(), time.perf_counter()
    sink, _ = QgsProcessingUtils.createFeatureSink(place(), context, fields, layer.wkbType(), layer.crs())
    for feature in layer.getFeatures():
        made = QgsFeature(fields)
        made.setGeometry(feature.geometry())
        made.setAttributes(feature.attributes())
        if not sink.addFeature(made, QgsFeatureSink.Flag.FastInsert):
            raise OSError(sink.lastError())
    del sink  # which closes a file
    return time.perf_counter() - began


def share(layer: QgsVectorLayer, place: Callable[[], str]) -> float:
    """Return the seconds of geotour:tour with both outputs, without those in which it waits for the plan."""
    import processing

    solving, run = 0.0, Job.run

    def timed_run(*arguments: Any) -> None:
        nonlocal solving
        began = time.perf_counter()
        run(*arguments)
        solving += time.perf_counter() - began

    parameters = {"INPUT": layer, "METHOD": 0, "OUTPUT": place(), "OUTPUT_STOPS": place()}
    with patch.object(Job, "run", timed_run):
        context, began = QgsProcessingContext(), time.perf_counter()
        outputs = processing.run("geotour:tour", parameters, context=context)
        seconds = time.perf_counter() - began
    if outputs["UNSERVED"]:
        raise ValueError("the tour leaves out airports")
    return seconds - solving


def compare(layer: QgsVectorLayer, place: Callable[[], str]) -> dict[str, float]:
    """Return the least seconds of both, which take turns."""
    samples: dict[str, list[float]] = {"copy": [], "share": []}
    for _ in range(ROUNDS):
        for name, measure in (("copy", copy), ("share", share)):
            gc.collect()
            samples[name].append(measure(layer, place))
    return {name: min(seconds) for name, seconds in samples.items()}


def main(folder: str, world: str) -> None:
    """Print the results as JSON."""
    from processing import run

    layer, paths = airports(world), (str(Path(folder, f"{number}.gpkg")) for number in count())
    saved = QgsVectorLayer(run("native:savefeatures", {"INPUT": layer, "OUTPUT": next(paths)})["OUTPUT"])
    results = {"memory": compare(layer, lambda: "memory:"), "geopackage": compare(saved, lambda: next(paths))}
    print(json.dumps({"version": Qgis.QGIS_VERSION.split("-")[0], **results}))


if __name__ == "__main__":
    with qgis_with_plugin():
        main(*sys.argv[1:])
