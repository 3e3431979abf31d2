"""Times both distance matrices of QGIS, once each. The arguments are a folder to write to and the points as JSON."""

import csv
import json
import sys
import time
from pathlib import Path

from headless import qgis_with_plugin
from qgis.core import QgsFeature, QgsGeometry, QgsPointXY, QgsProcessingContext, QgsVectorLayer


def measure(algorithm: str, points: list[list[float]], path: Path) -> dict[str, float]:
    """Return the seconds that an algorithm takes, and the sum of its distances in km."""
    import processing

    layer = QgsVectorLayer("Point?crs=EPSG:4326&field=id:string", "points", "memory")
    for row, (lon, lat) in enumerate(points):
        feature = QgsFeature()
        feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(lon, lat)))
        feature.setAttributes([f"P{row}"])
        layer.dataProvider().addFeature(feature)
    context = QgsProcessingContext()
    context.setEllipsoid("EPSG:7030")
    parameters = {"INPUT": layer, "INPUT_FIELD": "id", "TARGET": layer, "TARGET_FIELD": "id", "OUTPUT": str(path)}
    began = time.perf_counter()
    processing.run(algorithm, parameters, context=context)
    seconds = time.perf_counter() - began
    with path.open(encoding="utf-8", newline="") as file:
        return {"seconds": seconds, "value": sum(float(pair["Distance"]) for pair in csv.DictReader(file)) / 1000}


def main(folder: str, points: str) -> None:
    """Print both results as JSON."""
    algorithms = {"qgis": "qgis:distancematrix", "geotour": "geotour:matrix"}
    print(json.dumps({k: measure(v, json.loads(points), Path(folder, f"{k}.csv")) for k, v in algorithms.items()}))


if __name__ == "__main__":
    with qgis_with_plugin():
        main(*sys.argv[1:])
