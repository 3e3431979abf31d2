"""The ways to run an algorithm, and to stop it."""

from array import array
from collections import Counter
from pathlib import Path

import pytest
from helpers import CPU, GPU, MCPU, SAVINGS, Impatient, Log, airports, column, no_gpu, refusal, run, shapes, tour
from qgis.core import (
    QgsLineSymbol,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProperty,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QEventLoop, QSize

from geotour.styling import COLOURS, in_lane

pytestmark = pytest.mark.usefixtures("project")

SINKS = {f"OUTPUT_{name}": "memory:" for name in ("CPU", "MCPU", "GPU")}


@pytest.mark.parametrize("algorithm", ["geotour:tour", "geotour:compare"])
def test_progress_only_rises(algorithm):
    log, steps = Log(), []
    log.progressChanged.connect(steps.append)
    outputs = {"OUTPUT": "memory:", "OUTPUT_STOPS": "memory:", **SINKS}
    run(algorithm, {"INPUT": airports(), "MAX_STOPS": 9, "ITERATIONS": 10_000, **outputs}, log)
    assert steps == sorted(steps)
    assert steps[-1] == 100


def test_every_way_gives_one_answer_and_nothing_carries_over():
    first = tour(airports())
    assert tour(airports(), MAX_STOPS=5, DEPOT="EDDM")["TOTAL"] > first["TOTAL"]
    for parameters in ({}, {"BACKEND": CPU}, {"BACKEND": MCPU, "THREADS": 2}):
        again = tour(airports(), **parameters)
        assert column(again["OUTPUT_STOPS"], "id") == column(first["OUTPUT_STOPS"], "id")
    ways = ({}, {"DENSE": True}, {"MAX_STOPS": 1e6})
    assert len({tuple(column(tour(airports(), METHOD=SAVINGS, **way)["OUTPUT_STOPS"], "id")) for way in ways}) == 1
    plain = {"TOTAL": first["TOTAL"], "UNSERVED": 0, "PARTIAL": False}
    proof = {"LOWER_BOUND": first["TOTAL"], "GAP_PERCENT": 0, "OPTIMAL": True}
    assert run("geotour:tour", {"INPUT": airports()}) == plain | proof
    blanks = dict.fromkeys(["DEPOT", "DEPOT_POINT", "DEPOT_LAYER", "CAPACITY", "ID_FIELD", "OUTPUT_STOPS"])
    assert tour(airports(), **blanks)["TOTAL"] == first["TOTAL"]
    assert tour(airports(), DEPOT_POINT=QgsProperty.fromExpression("NULL"))["TOTAL"] == first["TOTAL"]


def test_a_forced_gpu_runs_or_is_refused_with_the_cause():
    if no_gpu():
        assert no_gpu() in refusal(airports(), BACKEND=GPU)
    else:
        assert column(tour(airports(), BACKEND=GPU)["OUTPUT"], "backend") == ["gpu"]


def test_automatic_mode_says_why_a_long_search_has_no_gpu():
    log = Impatient()
    result = tour(airports(), log, MAX_STOPS=2, ITERATIONS=10**9, BATCH=3000)
    [backend] = set(column(result["OUTPUT"], "backend"))
    assert any(f"search on {backend} in " in line for line in log.infos)
    if no_gpu():
        assert f"using {backend}: {no_gpu()}" in log.warnings


def test_a_model_can_use_the_total(project):
    model, source = QgsProcessingModelAlgorithm("model"), QgsProcessingModelChildParameterSource
    stops = source.fromStaticValue(project.addMapLayer(airports()).id())
    for name, more in (("free", {}), ("limited", {"MAX_LENGTH": source.fromChildOutput("free", "TOTAL")})):
        child = QgsProcessingModelChildAlgorithm("geotour:tour")
        child.setChildId(name)
        for parameter, value in {"INPUT": stops, "METHOD": source.fromStaticValue(SAVINGS), **more}.items():
            child.addParameterSources(parameter, [value])
        model.addChildAlgorithm(child)
    results = run(model, {})["CHILD_RESULTS"]
    assert results["limited"]["TOTAL"] == results["free"]["TOTAL"] == tour(airports(), METHOD=SAVINGS)["TOTAL"]


def test_a_background_task_needs_no_project(application):
    stops, context, log, loop, results = airports(), QgsProcessingContext(), Log(), QEventLoop(), {}
    algorithm = application.processingRegistry().algorithmById("geotour:tour")
    task = QgsProcessingAlgRunnerTask(algorithm, {"INPUT": stops, "OUTPUT": "memory:"}, context, log)
    task.executed.connect(lambda _, outputs: (results.update(outputs), loop.quit()))
    application.taskManager().addTask(task)
    loop.exec()
    assert column(context.getMapLayer(results["OUTPUT"]), "length") == [tour(stops)["TOTAL"]]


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
        in_lane(colour, lane)(drawn)
    assert_all_visible(layers, COLOURS)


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
    assert all(loaded.name().endswith("s") for loaded in layers)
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
    with pytest.raises(QgsProcessingException, match="OUTPUT_HTML: cannot write"):
        run("geotour:compare", {"INPUT": airports(), "OUTPUT_HTML": str(tmp_path / "report.html")})
