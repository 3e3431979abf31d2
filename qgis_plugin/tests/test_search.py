"""The search: its quality, its limits, its start and its cancel."""

from pathlib import Path

import pytest
from helpers import CPU, MCPU, SAVINGS, Impatient, Log, airports, column, layer, refusal, run, tour
from qgis.core import QgsProcessingAlgRunnerTask, QgsProcessingContext, QgsProcessingOutputLayerDefinition
from qgis.PyQt.QtCore import QEventLoop

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize("stops", [1, 2, 3])
def test_a_few_stops_do_not_use_up_the_time_limit(stops):
    log = Log()
    tour(layer(*(f"{k} {k * k}" for k in range(stops))), log, SECONDS=5, ITERATIONS=None)
    assert any("iterations 0," in line for line in log.infos)
    assert "no stops" in refusal(layer(), SECONDS=5)


def test_a_seed_gives_one_plan():
    def order(**parameters):
        return column(tour(airports(), MAX_STOPS=7, ITERATIONS=200, **parameters)["OUTPUT_STOPS"], "id")

    log = Log()
    assert order(SEED=0, BACKEND=CPU, log=log) == order(SEED=0, BACKEND=MCPU) != order(SEED=5)
    assert any("seed 0, " in line for line in log.infos)


def test_a_cancel_keeps_the_best_plan_so_far(tmp_path):
    log, files = Impatient(), {"OUTPUT": str(tmp_path / "a.gpx"), "OUTPUT_STOPS": str(tmp_path / "b.gpkg")}
    result = tour(airports(), log, MAX_STOPS=9, SECONDS=60, ITERATIONS=None, **files)
    assert result["PARTIAL"]
    assert log.warnings[-1].startswith("Partial result")
    assert sum(column(result["OUTPUT_STOPS"], "leg")) == pytest.approx(result["TOTAL"])
    assert "</gpx>" in Path(files["OUTPUT"]).read_text(encoding="utf-8")
    assert not tour(airports())["PARTIAL"]


@pytest.mark.parametrize(("name", "output"), [("tour", "OUTPUT"), ("fleet", "OUTPUT"), ("compare", "OUTPUT_CPU")])
@pytest.mark.parametrize("file", ["", "routes.gpkg"])
def test_a_cancelled_task_loads_its_layers_as_partial(application, project, tmp_path, name, output, file):
    stops, context, log, loop = airports(), QgsProcessingContext(), Impatient(), QEventLoop()
    sink = QgsProcessingOutputLayerDefinition(str(tmp_path / file) if file else "memory:", project)
    parameters = {"INPUT": stops, "MAX_STOPS": 9, "SECONDS": 60, output: sink}
    algorithm = application.processingRegistry().algorithmById(f"geotour:{name}")
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, log)
    task.executed.connect(loop.quit)
    application.taskManager().addTask(task)
    loop.exec()
    [loaded] = project.mapLayers().values()
    assert loaded.name().endswith(" (partial)")
    assert loaded.thread() == application.thread()
    assert sum(column(loaded, "stops")) == 72
    if name != "compare":
        assert len(loaded.renderer().categories()) == loaded.featureCount()
    else:
        assert loaded.renderer().symbol().symbolLayer(0).layerType() == "GeometryGenerator"


@pytest.mark.parametrize(
    ("parameter", "file"),
    [("INITIAL", ""), ("INITIAL", "a.shp"), ("INITIAL_FILE", "a.gpx"), ("INITIAL_FILE", "a.csv")],
)
def test_an_earlier_plan_can_be_the_start(tmp_path, parameter, file):
    output = str(tmp_path / file) if file else "memory:"
    first = tour(airports(), MAX_STOPS=7, DEPOT="EDDM", ITERATIONS=10_000, OUTPUT_STOPS=output)
    start = {parameter: first["OUTPUT_STOPS"]}
    assert tour(airports(), MAX_STOPS=7, DEPOT="EDDM", ITERATIONS=1)["TOTAL"] > first["TOTAL"]
    again = tour(airports(), MAX_STOPS=7, ITERATIONS=1, **start)
    assert again["TOTAL"] <= first["TOTAL"]
    assert column(again["OUTPUT_STOPS"], "id")[0] == "EDDM"
    assert "does not fit" in refusal(airports(), MAX_STOPS=3, KEEP=True, **start)
    assert "use the method search" in refusal(airports(), METHOD=SAVINGS, **start)


@pytest.mark.parametrize("depot", [{}, {"DEPOT_POINT": "5,5"}])
def test_stops_without_ids_are_known_by_position(depot):
    places = ["0 0", "1 0", "1 0", "0 0", None, "2 2"]
    stops = layer(*((place, "own") for place in places), fields="route:string")
    first = tour(stops, MAX_STOPS=2, **depot)
    start = {"INITIAL": first["OUTPUT_STOPS"], "MAX_STOPS": 2, **depot}
    assert tour(stops, **start)["TOTAL"] == first["TOTAL"]
    log = Log()
    run("geotour:tour", {"INPUT": layer("0 0", "1 0"), "OUTPUT": "memory:", **start}, log)
    assert any("taken out" in line for line in log.warnings + log.infos)
    assert "has no field order" in refusal(stops, INITIAL=stops)


def test_a_timed_comparison_is_one_of_equal_time():
    log = Log()
    run("geotour:compare", {"INPUT": airports(), "MAX_STOPS": 7, "SECONDS": 0.05, "BACKENDS": [0, 1]}, log)
    assert any(line.startswith("Equal time: ") for line in log.infos)
    assert not log.warnings
