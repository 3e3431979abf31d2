"""Cancel, pressed on the main thread while a task works. The search's own cancel is in test_search.py."""

import threading

import pytest
from helpers import SAVINGS, Log, airports, column, layer, refusal, run, tour
from qgis.core import QgsProcessingAlgRunnerTask, QgsProcessingContext, QgsProcessingOutputLayerDefinition
from qgis.PyQt.QtCore import QEventLoop, Qt, QTimer


class Pressed(Log):
    """Holds the task at some percent until the main thread, which must be free, has pressed Cancel."""

    def __init__(self, percent):
        super().__init__()
        self.percent, self.errors, self.later_steps = percent, [], []
        self.reached, self.pressed, self.timer = threading.Event(), threading.Event(), QTimer()
        self.progressChanged.connect(self.hold, Qt.ConnectionType.DirectConnection)
        self.timer.timeout.connect(self.press)
        self.timer.start(5)

    def hold(self, done):
        if self.pressed.is_set():
            self.later_steps.append(done)
        elif done >= self.percent:
            self.reached.set()
            self.pressed.wait(60)

    def press(self):
        if self.reached.is_set():
            self.timer.stop()
            self.cancel()
            self.pressed.set()

    def reportError(self, text, fatal=False):
        self.errors.append(text)


@pytest.fixture(scope="module")
def stops(application):
    return airports("airports.csv")


@pytest.mark.parametrize(
    ("name", "settings", "percent", "message"),
    [
        ("tour", {}, 5, "Cancelled while reading; nothing was written."),
        ("fleet", {}, 20, "Cancelled while reading; nothing was written."),
        ("tour", {"METHOD": SAVINGS, "DENSE": True}, 20.001, "Cancelled while solving; nothing was written."),
        ("tour", {"METHOD": SAVINGS, "MAX_STOPS": 99}, 71, "Cancelled while writing; nothing was written."),
        ("tour", {"METHOD": SAVINGS, "OUTPUT_STOPS": "memory:"}, 86, "while writing; nothing was written."),
        ("matrix", {"NEAREST_POINTS": 9}, 21, "Cancelled while measuring; nothing was written."),
    ],
)
def test_cancel_ends_each_phase_and_loads_nothing(application, project, stops, name, settings, percent, message):
    context, log, loop, ends = QgsProcessingContext(), Pressed(percent), QEventLoop(), []
    parameters = {"INPUT": stops, "OUTPUT": QgsProcessingOutputLayerDefinition("memory:", project), **settings}
    algorithm = application.processingRegistry().algorithmById(f"geotour:{name}")
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, log)
    task.executed.connect(lambda ok, _: (ends.append(ok), loop.quit()))
    application.taskManager().addTask(task)
    loop.exec()
    assert (ends, project.mapLayers()) == ([False], {})
    assert message in log.errors[0]
    assert "Traceback" not in log.errors[0]
    assert log.progress() < 100
    assert "solving" in message or not log.later_steps
    assert column(tour(airports(), METHOD=SAVINGS)["OUTPUT"], "stops") == [72]


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("parameter", ["ROADS", "AVOID", "REFUEL", "COSTS"])
def test_cancel_ends_the_reading_of_any_layer(parameter):
    class Hasty(Log):
        def pushInfo(self, text):
            if text.startswith("Read 2 stops"):
                self.cancel()

    shape = {"ROADS": "LineString (0 0,1 1)", "AVOID": "Polygon ((2 2,3 3,2 3,2 2))"}.get(parameter, "Point (0 1)")
    other = layer((shape, "a"), shape=shape.split()[0], fields="id:string")
    assert "Cancelled while reading" in refusal(layer("0 0", "1 1"), Hasty(), **{parameter: other})


@pytest.mark.parametrize(("name", "output", "rows"), [("tour", "OUTPUT_STOPS", 4), ("matrix", "OUTPUT", 6)])
def test_the_stops_may_be_removed_once_they_are_read(project, name, output, rows):
    key, log = project.addMapLayer(layer("0 0", "1 1", "2 0")).id(), Log()
    log.progressChanged.connect(lambda done: done > 20 and project.removeMapLayer(key))
    result = run(f"geotour:{name}", {"INPUT": key, "OUTPUT": "memory:", output: "memory:"}, log)
    assert (project.count(), result[output].featureCount()) == (0, rows)
