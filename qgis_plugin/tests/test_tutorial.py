"""The tutorial's steps on the ZIP's sample. Each figure that a step gives must be on the page."""

import csv
import re
import zipfile

import pytest
from helpers import KM, ROOT, Log, airports, column, run, shapes, variable
from qgis.core import QgsVectorLayer

PAGE = " ".join((ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").split())


@pytest.fixture
def sample(project, tmp_path):
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
        package.extractall(tmp_path, [name for name in package.namelist() if "/sample/" in name])
    assert project.read(str(tmp_path / "geotour" / "sample" / "germany.qgs"))
    return {layer.name(): layer for layer in project.mapLayers().values()}


def step(sample, algorithm, **parameters):
    """Run a step, and look for its summary without the back end and the time."""
    log, outputs = Log(), {"OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"}
    result = run(f"geotour:{algorithm}", {"INPUT": sample["airports"], **outputs, **parameters}, log)
    *_, last = (line for line in log.infos if not line.startswith("Results:"))
    shown = re.fullmatch(r"(.*); (search )?on \w+ in [\d.,]+ m?s\.", last)[1]
    assert shown in PAGE
    return result


def test_the_sample_has_the_credited_airports(sample):
    assert column(sample["airports"], "name") == column(airports(), "name")
    assert [p.asPoint() for p in shapes(sample["airports"])] == [p.asPoint() for p in shapes(airports())]


def test_a_first_tour_and_another_depot(sample):
    assert step(sample, "tour")["OPTIMAL"]
    result = step(sample, "tour", DEPOT_EXPRESSION="name LIKE 'Munich%'")
    assert column(result["OUTPUT_STOPS"], "id")[0] == "EDDM"


def test_limits(sample):
    result = step(sample, "tour", DEPOT="EDDM", MAX_LENGTH=1300)
    assert next(filter(None, column(result["OUTPUT_STOPS"], "reason"))) in PAGE


def test_an_area_and_a_range(sample):
    result = step(sample, "tour", AVOID=sample["closed area"], LEG_RANGE=120)
    assert f"{sum(column(result['OUTPUT'], 'landings'))} landings" in PAGE


def test_a_fleet(sample):
    result = step(sample, "fleet", FLEET=sample["aircraft"], SERVICE="15")
    assert f"back at {max(column(result['OUTPUT'], 'return'))}" in PAGE


def test_a_matrix(sample, tmp_path):
    step(sample, "matrix", NEAREST_POINTS=3, UNIT=KM, OUTPUT=str(tmp_path / "nearest.csv"))
    header, *rows = csv.reader((tmp_path / "nearest.csv").read_text(encoding="utf-8").splitlines())
    assert f"{len(rows)} rows" in PAGE
    assert all(f"| {' | '.join(row)} |" in PAGE for row in (header, *rows[:3]))


def test_an_export(sample, tmp_path):
    path = step(sample, "tour", OUTPUT=str(tmp_path / "tour.gpx"))["OUTPUT"]
    assert f"{QgsVectorLayer(f'{path}|layername=waypoints').featureCount()} waypoints" in PAGE
