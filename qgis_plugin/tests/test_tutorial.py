"""The tutorial's steps on the ZIP's sample. Each figure that a step gives must be on the page."""

import re
import zipfile

import pytest
from helpers import NAUTICAL_MILES, ROOT, Log, airports, column, matrix, run, shapes, tour, variable
from qgis.core import QgsVectorLayer

from geotour import wording
from geotour.actions import layout

PAGE = " ".join((ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").split())


def opened(project, folder, name):
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
        package.extractall(folder, [name for name in package.namelist() if "/sample/" in name])
    assert project.read(str(folder / "geotour" / "sample" / name))
    return {layer.name(): layer for layer in project.mapLayers().values()}


@pytest.fixture
def sample(project, tmp_path):
    return opened(project, tmp_path, "germany.qgs")


def step(sample, algorithm, **parameters):
    """Run a step, and look for its summary without the back end and the time."""
    log, outputs = Log(), {"OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"}
    result = run(f"geotour:{algorithm}", {"INPUT": sample["airports"], **outputs, **parameters}, log)
    *_, last = (line for line in log.infos if not line.startswith("Results:"))
    shown = re.fullmatch(r"(.*); (search )?on \w+ in [\d.,]+ m?s\.", last)[1]
    assert shown in PAGE
    assert result["UNSERVED"] or not log.warnings
    return result


def test_the_sample_has_the_credited_airports(sample):
    assert column(sample["airports"], "name") == column(airports(), "name")
    assert [p.asPoint() for p in shapes(sample["airports"])] == [p.asPoint() for p in shapes(airports())]


def test_a_first_tour(sample):
    assert step(sample, "tour")["OPTIMAL"]


def test_limits(sample):
    result = step(sample, "tour", DEPOT="EDDM", MAX_LENGTH=1300)
    assert next(filter(None, column(result["OUTPUT_STOPS"], "reason"))) in PAGE


def test_a_fleet(sample):
    result = step(sample, "fleet", FLEET=sample["aircraft"], SERVICE="15")
    assert f"back at {max(column(result['OUTPUT'], 'return'))}" in PAGE


def test_an_inspection_from_the_layer_to_the_printed_pages(project, tmp_path):
    norway, page = opened(project, tmp_path, "norway.qgs"), tmp_path / "crew.html"
    assert set(column(norway["airports"], "name")) <= set(column(airports("airports.csv"), "name"))
    given = {"VEHICLES": 1, "UNIT": NAUTICAL_MILES, "SPEED": 250, "SHIFT": "08:00-16:00", "DAYS": 14, "SERVICE": "90"}
    result = step(norway, "fleet", OUTPUT_LEGS="memory:", OUTPUT_HTML=str(page), **given)
    days = max(column(result["OUTPUT_STOPS"], "day"))
    assert f"It takes {days} days" in PAGE
    assert page.read_text(encoding="utf-8").count("<h2>Route 1, day") == days
    stops, legs = project.addMapLayers([result["OUTPUT_STOPS"], result["OUTPUT_LEGS"]])
    assert f"the {layout.create(stops, legs, 'inspection').atlas().updateFeatures()} pages" in PAGE


def test_more_to_try(sample, tmp_path):
    stops = sample["airports"]
    routes = tour(stops, AVOID=sample["closed area"], LEG_RANGE=120, ITERATIONS=None)["OUTPUT"]
    assert f"{sum(column(routes, 'landings'))} landings" in PAGE
    path = tour(stops, OUTPUT=str(tmp_path / "tour.gpx"))["OUTPUT"]
    assert f"{QgsVectorLayer(f'{path}|layername=waypoints').featureCount()} waypoints" in PAGE
    assert f"{matrix(stops, NEAREST_POINTS=3).featureCount()} rows" in PAGE


def test_the_labels_that_it_names_are_those_of_the_dialogs(application):
    algorithms = application.processingRegistry().providerById("geotour").algorithms()
    labels = {wording.short(p.description()) for made in algorithms for p in made.parameterDefinitions()}
    assert set(re.findall(r"\| \*([^*]+)\* \|", PAGE)) <= labels
