"""The ways to run an algorithm, and to stop it."""

import pytest
from helpers import (
    CPU,
    GPU,
    MCPU,
    NAUTICAL_MILES,
    SAVINGS,
    Impatient,
    Log,
    airports,
    column,
    no_gpu,
    refusal,
    run,
    tour,
)
from qgis.core import (
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProperty,
)
from qgis.PyQt.QtCore import QEventLoop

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


def test_the_best_so_far_has_its_unit_and_the_bar_follows_a_time_limit():
    class Watching(Impatient):
        def setProgressText(self, text):
            self.text, self.percent = text, self.progress()
            super().setProgressText(text)

    log = Watching()
    result = tour(airports("airports.csv"), log, UNIT=NAUTICAL_MILES, SECONDS=100_000, ITERATIONS=None)
    *_, amount, unit = log.text.split()
    assert (unit, log.percent < 2) == ("nm", True)
    assert float(amount.replace(",", "")) >= result["TOTAL"]
