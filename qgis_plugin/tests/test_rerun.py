"""A loaded plan through an algorithm again, as the menu's entries do it."""

import html
from types import SimpleNamespace

import pytest
from helpers import Log
from qgis.core import NULL, Qgis
from qgis.gui import QgsMessageBar
from qgis.PyQt.QtCore import QCoreApplication, QEvent
from test_fleet import FLAT, on_line, table

from geotour.actions import edits, plans, rerun

GENETIC = 2


@pytest.fixture
def iface(project):
    bar = QgsMessageBar()
    return SimpleNamespace(messageBar=lambda: bar, mainWindow=lambda: None, setActiveLayer=lambda _: None)


@pytest.fixture
def stops(project):
    return project.addMapLayer(on_line(("home", 0), ("a", 1), ("b", 2), ("c", 3)))


def planned(stops, algorithm="geotour:tour", **parameters):
    import processing

    given = {"INPUT": stops, **FLAT, "OUTPUT": "memory:", "OUTPUT_STOPS": "memory:", **parameters}
    return stops.project().mapLayer(processing.runAndLoadResults(algorithm, given, Log())["OUTPUT_STOPS"])


def again(iface, plan, algorithm, parameter):
    """Wait until a run has let go of all that it held, and return its message."""
    rerun.start(iface, plan, algorithm, parameter)
    while rerun._running:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    message = iface.messageBar().currentItem()
    return message.level(), html.unescape(message.text())


def edit(plan, name, values):
    edits.write(plan, list(plan.getFeatures(f"id = '{name}'")), values, "Edit")


@pytest.mark.parametrize("search", [{"BOUND": True}, {"METHOD": GENETIC, "POPULATION": 20, "ITERATIONS": 2}])
def test_planning_again_leaves_out_what_was_for_another_search(iface, project, stops, search):
    plan = planned(stops, **search)
    edit(plan, "b", edits.LOCK)
    assert again(iface, plan, "geotour:fleet", "INITIAL")[0] == Qgis.MessageLevel.Success
    assert not search.keys() & project.layerTreeRoot().children()[0].customProperty("geotour/parameters").keys()


def test_a_recount_shows_its_warning_and_lists_its_itinerary(application, iface, stops):
    from processing.core.ProcessingResults import resultsList

    plan = planned(stops)
    stops.setSubsetString("id != 'c'")
    level, text = again(iface, plan, "geotour:check", "PLAN")
    assert level == Qgis.MessageLevel.Warning
    assert text.endswith('Stops of the plan that have left the input are taken out: "c"')
    assert resultsList.getResults()[-1].name == "Itinerary: 4.0 m"


def test_the_dialog_opens_if_a_layer_of_the_plan_is_gone(iface, project, stops, monkeypatch):
    vehicles, opened = project.addMapLayer(table("name:string", ("Van",))), []
    plan = planned(stops, "geotour:fleet", FLEET=vehicles, MAX_STOPS=5)
    project.removeMapLayers([stops.id(), vehicles.id()])
    monkeypatch.setattr("processing.execAlgorithmDialog", lambda _, parameters: opened.append(parameters))
    assert again(iface, plan, "geotour:check", "PLAN")[1].endswith('gone: "Fleet table", "Stops".')
    assert opened == [{"INPUT": plan.id(), "PLAN": plan.id(), "MAX_STOPS": 5, **FLAT}]


@pytest.mark.parametrize(
    ("values", "is_edited"),
    [({"route": 2}, True), ({"order": NULL}, True), ({"vehicle": "Bus"}, True), (edits.LOCK, False)],
)
def test_a_plan_is_edited_once_its_times_may_be_wrong(stops, values, is_edited):
    rules = {"SPEED": 1, "SHIFT": "08:00-18:00", "BREAK": "30min after 1h", "MAX_STOPS": 2}
    plan = planned(stops, "geotour:fleet", FLEET=table("name:string", ("Van",)), **rules)
    assert not plans.is_edited(plan)
    edit(plan, "a", values)
    assert plans.is_edited(plan) == is_edited
