"""Runs QGIS's shortest path from a point to a layer for a few origins. The argument is a file of lines and stops."""

import json
import sys
import time
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)


def layer_of(definition: str, rows: list[tuple[QgsGeometry, list[object]]]) -> QgsVectorLayer:
    layer = QgsVectorLayer(f"{definition}&crs=EPSG:4326", "layer", "memory")
    for geometry, attributes in rows:
        feature = QgsFeature()
        feature.setGeometry(geometry)
        feature.setAttributes(attributes)
        layer.dataProvider().addFeature(feature)
    return layer


def measure(parameters: dict[str, object], targets: int, fastest: bool) -> tuple[float, list[float | None]]:
    """Return the seconds of one run, and its costs in metres or seconds."""
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())  # the tool crashes without one
    context.setEllipsoid("EPSG:7030")
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("native:shortestpathpointtolayer")
    began = time.perf_counter()
    results, _ = algorithm.run({**parameters, "STRATEGY": int(fastest)}, context, QgsProcessingFeedback())
    seconds = time.perf_counter() - began
    costs: list[float | None] = [None] * targets
    for feature in context.getMapLayer(results["OUTPUT"]).getFeatures():
        if isinstance(feature["cost"], float):
            costs[feature["stop"]] = feature["cost"] * (3600 if fastest else 1)
    return seconds, costs


def print_runs(path: str) -> None:
    """Print the runs as JSON. The layers end with this function, as they must before QGIS does."""
    case = json.loads(Path(path).read_text(encoding="utf-8"))
    lines: list[tuple[QgsGeometry, list[object]]] = []
    for line in case["Lines"]:
        geometry = QgsGeometry.fromPolylineXY([QgsPointXY(*point) for point in line["Points"]])
        way = "T" if not line["Forward"] else "B" if line["Backward"] else "F"
        lines.append((geometry, [way, line["Forward"] or line["Backward"]]))
    stops = [QgsPointXY(*point) for point in case["Stops"]]
    targets = [(QgsGeometry.fromPointXY(stop), list[object]([k])) for k, stop in enumerate(stops)]
    parameters: dict[str, object] = {
        "INPUT": layer_of("LineString?field=way:string&field=speed:double", lines),
        "END_POINTS": layer_of("Point?field=stop:integer", targets),
        "DIRECTION_FIELD": "way",
        "VALUE_FORWARD": "F",
        "VALUE_BACKWARD": "T",
        "VALUE_BOTH": "B",
        "SPEED_FIELD": "speed",
        "OUTPUT": "memory:",
    }
    runs = []
    for origin, fastest in enumerate([False, False, True]):
        start = f"{stops[origin].x()},{stops[origin].y()} [EPSG:4326]"
        seconds, costs = measure({**parameters, "START_POINT": start}, len(stops), fastest)
        runs.append({"origin": origin, "fastest": fastest, "seconds": seconds, "costs": costs})
    print(json.dumps(runs))


def main(path: str) -> None:
    application = QgsApplication([], False)
    application.initQgis()
    sys.path.append(str(Path(application.pkgDataPath(), "python", "plugins")))
    from processing.core.Processing import Processing

    Processing.initialize()
    print_runs(path)
    application.exitQgis()


if __name__ == "__main__":
    main(*sys.argv[1:])
