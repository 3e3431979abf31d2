"""The comparison on the map."""

import re
from array import array
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT, SAVINGS, Log, airports, column, no_gpu, run, shapes, tour
from qgis.core import (
    QgsLineSymbol,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingException,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QSize

from geotour.outputs.styling import COLOURS, in_lane

pytestmark = pytest.mark.usefixtures("project")

SINKS = {f"OUTPUT_{name}": "memory:" for name in ("CPU", "MCPU", "GPU")}


def loaded(project, stops, **parameters):
    """Compare, and return the group's name and its layers from the top."""
    import processing

    given = {"INPUT": stops, "OUTPUT_STOPS": "memory:", **SINKS, **parameters}
    processing.runAndLoadResults("geotour:compare", given, feedback=Log())
    group = project.layerTreeRoot().children()[0]
    return group.name(), [node.layer() for node in group.children()]


def assert_all_visible(layers, backends):
    """Draw the layers together; each must keep most of the pixels that a plain line has."""

    def pixels(drawn):
        settings = QgsMapSettings()
        settings.setLayers(drawn)
        settings.setExtent(layers[0].extent().buffered(0.5))
        settings.setOutputSize(QSize(600, 600))
        settings.setOutputDpi(96)
        job = QgsMapRendererSequentialJob(settings)
        job.start()
        job.waitForFinished()
        image = job.renderedImage()
        counts = Counter(array("I", image.constBits().asstring(image.sizeInBytes())))
        return Counter({f"#{pixel & 0xFFFFFF:06x}": times for pixel, times in counts.items()})

    plain = layers[0].clone()
    plain.setRenderer(QgsSingleSymbolRenderer(QgsLineSymbol.createSimple({"color": "#000000", "width": "0.7"})))
    whole, together = pixels([plain])["#000000"], pixels(layers)
    assert all(together[COLOURS[backend]] > 0.75 * whole > 0 for backend in backends)


def test_three_lanes_all_stay_visible(project):
    layers = [project.addMapLayer(tour(airports())["OUTPUT"]) for _ in COLOURS]
    for lane, (drawn, colour) in enumerate(zip(layers, COLOURS.values()), -1):
        in_lane(colour, lane, is_crowded=False)(drawn)
    assert_all_visible(layers, COLOURS)


def test_lanes_stay_visible_where_unequal_plans_run_against_each_other(project):
    _, (_, *lines) = loaded(project, airports(), MAX_STOPS=5, SECONDS=0.02, BACKENDS=[0, 1])
    offsets = [line.renderer().symbol().symbolLayer(0).subSymbol().symbolLayer(0).offset() for line in lines]
    is_equal = len({tuple(shape.asWkt() for shape in shapes(line)) for line in lines}) == 1
    assert offsets == ([-0.4, 0.4] if is_equal else [0, 0.8])


def test_compare_loads_a_group_of_lines_side_by_side(project, tmp_path):
    import processing

    backends = ["cpu", "mcpu"] if no_gpu() else ["cpu", "mcpu", "gpu"]
    for runs in (1, 2):
        log = Log()
        files = {"OUTPUT_CPU": str(tmp_path / f"{runs}.gpkg"), "OUTPUT_HTML": str(tmp_path / "report.html")}
        result = processing.runAndLoadResults("geotour:compare", {"INPUT": airports(), **SINKS, **files}, feedback=log)
        assert len(project.layerTreeRoot().children()) == runs
    layers = [node.layer() for node in project.layerTreeRoot().children()[0].children()]
    assert [loaded.name().split(": ")[0] for loaded in layers] == backends
    assert len({shapes(loaded)[0].asWkt() for loaded in layers}) == 1
    assert_all_visible(layers, backends)
    assert result["EQUAL"]
    assert result["TOTAL"] == tour(airports())["TOTAL"]
    assert "<svg" in Path(result["OUTPUT_HTML"]).read_text(encoding="utf-8")
    assert [no_gpu() in warning for warning in log.warnings] == ([True] if no_gpu() else [])


def test_compare_takes_some_back_ends_and_a_pair():
    log = Log()
    result = run("geotour:compare", {"INPUT": airports(), **SINKS, "BACKENDS": [1], "PAIR": "EDDM,EDDH"}, log)
    proof = {"LOWER_BOUND", "GAP_PERCENT", "OPTIMAL"}
    assert set(result) == {"OUTPUT_MCPU", "EQUAL", "TOTAL", "UNSERVED", "PARTIAL", *proof}
    assert any(line.startswith("EDDM to EDDH: 600.") for line in log.infos)


def test_a_report_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "report.html").mkdir()
    with pytest.raises(QgsProcessingException, match='"Report": cannot write'):
        run("geotour:compare", {"INPUT": airports(), "OUTPUT_HTML": str(tmp_path / "report.html")})


def test_the_names_tell_who_is_faster_at_equal_work(project):
    name, (stops, *lines) = loaded(project, airports(), DEPOT="EDDM")
    assert re.fullmatch("geotour: equal work, equal tours, (cpu|mcpu|gpu) fastest(; gpu skipped)?", name)
    assert name.endswith("skipped") == bool(no_gpu())
    for line in lines:
        [backend], [length] = column(line, "backend"), column(line, "length")
        assert re.fullmatch(rf"{backend}: [\d.]+ m?s, {length:,.1f} km, speed-up [\d.]+", line.name())
    assert lines[0].name().endswith("speed-up 1.00")
    assert [item.label() for item in stops.renderer().legendSymbolItems()] == ["Depot", "Stop"]
    assert (stops.name(), column(stops, "id")[0], stops.featureCount()) == ("Stops and depot", "EDDM", 74)


def test_the_group_tells_whose_tour_is_shorter_in_equal_time(project):
    name, (stops, *lines) = loaded(project, airports("airports.csv"), SECONDS=0.2, BACKENDS=[0, 1])
    lengths = {column(line, "backend")[0]: column(line, "length")[0] for line in lines}
    if lengths["cpu"] == lengths["mcpu"]:
        assert name in ("geotour: equal time, equal tours", "geotour: equal time, tours differ")
    else:
        assert name == f"geotour: equal time, {min(lengths, key=lengths.get)}'s tour shortest"
        assert not stops.labelsEnabled()


@pytest.mark.parametrize(("file", "width"), [("germany.csv", 0.7), ("airports.csv", 0)])
def test_lines_are_thin_past_a_thousand_stops(project, file, width):
    name, (_, line) = loaded(project, airports(file), METHOD=SAVINGS, BACKENDS=[0])
    assert name == "geotour: only cpu ran"
    assert line.renderer().symbol().symbolLayer(0).subSymbol().width() == width


@pytest.mark.usefixtures("project")
def test_a_fleet_is_compared_with_its_vehicles_and_times():
    sample = ROOT / "qgis_plugin" / "geotour" / "sample"
    job = {"INPUT": str(sample / "airports.geojson"), "FLEET": str(sample / "aircraft.csv"), "ITERATIONS": 500}
    result = run("geotour:compare", {**job, **SINKS, "BACKENDS": [0, 1], "OUTPUT_STOPS": "memory:"})
    alone = run("geotour:fleet", {**job, "OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"})
    assert (result["EQUAL"], result["TOTAL"]) == (True, alone["TOTAL"])
    assert column(result["OUTPUT_MCPU"], "vehicle") == column(alone["OUTPUT"], "vehicle")
    assert column(result["OUTPUT_STOPS"], "arrival") == column(alone["OUTPUT_STOPS"], "arrival")
