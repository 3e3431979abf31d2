"""The dialogs' widgets: what shows, what folds, and what a new dialog starts with."""

import pytest
from helpers import SAVINGS, airports, column, layer, run, tour
from qgis.core import QgsProcessingParameterNumber, QgsProcessingUtils
from qgis.PyQt import sip
from qgis.PyQt.QtWidgets import QCheckBox, QGroupBox, QScrollArea, QToolButton

from geotour.dialogs import groups

GENETIC, PLANE = 2, 2


class Opened:
    def __init__(self, application, name):
        self.dialog = application.processingRegistry().createAlgorithmById(name).createCustomParametersWidget()
        self.dialog.show()
        self.wrappers = self.dialog.mainWidget().wrappers

    def shown(self):
        return {name for name, wrapper in self.wrappers.items() if wrapper.wrappedWidget().isVisible()}

    def unfold(self):
        for title in set(groups.BOXES.values()):
            if box := self.box(title):
                box.setCollapsed(False)
        return self.shown()

    def box(self, title):
        return self.dialog.findChild(QGroupBox, title)

    def stops(self):
        value = self.wrappers["INPUT"].parameterValue()
        return QgsProcessingUtils.mapLayerFromString(value, self.dialog.mainWidget().processing_context)


@pytest.fixture
def opened(application, project):
    made = []
    yield lambda name: made.append(Opened(application, f"geotour:{name}")) or made[-1]
    for one in made:
        sip.delete(one.dialog)


def test_each_dialog_is_one_screen_and_has_all_parameters(application, opened):
    for algorithm in application.processingRegistry().providerById("geotour").algorithms():
        form = opened(algorithm.name())
        shown = (p for p in algorithm.parameterDefinitions() if not p.flags() & p.Flag.FlagHidden)
        assert set(form.wrappers) == {parameter.name() for parameter in shown}
        assert form.shown() <= set(algorithm.first_screen.split())
        lines = form.dialog.findChild(QScrollArea).widget().sizeHint().height() / form.dialog.fontMetrics().height()
        assert lines < 40, algorithm.name()  # A screen of 768 pixels has room for so many.


def test_a_parameter_shows_once_it_applies(project, opened):
    project.addMapLayer(airports())
    areas, roads = (project.addMapLayer(layer(shape=shape)) for shape in ("Polygon", "LineString"))
    form = opened("fleet")
    plain = form.unfold()
    for given, appear in (
        ({"AVOID": areas}, {"CLEARANCE"}),
        ({"LEG_RANGE": 100}, {"REFUEL", "REFUEL_TIME"}),
        ({"METRIC": PLANE}, {"ROUNDING"}),
        ({"DAYS": 5}, {"OVERNIGHT"}),
        ({"METHOD": GENETIC}, {"POPULATION", "ELITE", "TARGET_COST"}),
        ({"ROADS": roads}, {"STRATEGY", "DIRECTION_FIELD", "DEFAULT_SPEED"}),
        ({"ROADS_FILE": "roads.pbf"}, {"PROFILE"}),
        ({"INITIAL_FILE": "plan.gpx"}, {"KEEP"}),
        ({"COSTS": roads}, {"COST_FIELD", "COST_UNIT"}),
    ):
        form.dialog.setParameters(given)
        assert appear <= form.shown() - plain, given


def test_every_parameter_can_be_reached(application):
    for algorithm in application.processingRegistry().providerById("geotour").algorithms():
        parameters = algorithm.parameterDefinitions()
        choices = {f"{p.name()}={label.split()[0]}" for p in parameters if p.type() == "enum" for label in p.options()}
        given = set(choices)
        for _ in range(3):  # the longest chain of needs
            given |= {parameter.name() for parameter in parameters if groups.applies(parameter, given)}
        assert given - choices == {parameter.name() for parameter in parameters}


def test_nothing_counts_unseen(project, opened):
    project.addMapLayer(airports())
    form = opened("fleet")
    form.dialog.setParameters({"CLEARANCE": 5, "MAX_DURATION": "8h", "DEPOT": "EDDM"})
    assert [form.box(title).title() for title in ("Travel", "Times", "Solver")] == [
        "Travel: Clearance from the areas",
        "Times: Longest duration of a route",
        "Solver",
    ]
    assert "CLEARANCE" in form.unfold()
    assert not form.wrappers["DEPOT_POINT"].wrappedWidget().isEnabled()
    form.dialog.setParameters({"DEPOT": "", "CLEARANCE": None})
    assert form.wrappers["DEPOT_POINT"].wrappedWidget().isEnabled()
    assert "CLEARANCE" not in form.shown()


def test_a_selection_brings_its_check_box(project, opened):
    stops = project.addMapLayer(airports())
    box = opened("tour").wrappers["INPUT"].wrappedWidget().findChild(QCheckBox)
    assert not box.isVisible()
    stops.selectByIds([1, 2])
    assert box.isVisible()


def test_a_parameter_stands_in_its_own_group_or_with_the_one_before():
    first, second = QgsProcessingParameterNumber("FIRST"), QgsProcessingParameterNumber("SECOND")
    assert [groups.of(made) for made in groups.all_placed([groups.placed(first, "roads"), second])] == ["roads"] * 2
    assert (groups.applies(second, set()), groups.applies(second, {"ROADS_FILE"})) == (False, True)


def test_a_second_dialog_starts_with_the_stops_of_the_first(project, opened):
    other, stops = layer("0 0"), airports()
    project.addMapLayers([stops, other])
    form = opened("tour")
    form.dialog.setParameters({"INPUT": stops})
    form.dialog.blockAdditionalControlsWhileRunning()
    result = tour(stops, METHOD=SAVINGS)["OUTPUT_STOPS"]
    result.setName("a result")
    project.addMapLayer(result)
    assert opened("tour").stops() is stops
    project.removeMapLayer(stops)
    assert opened("fleet").stops() is other


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("settings", [{}, {"MAX_STOPS": 9}, {"LEG_RANGE": 120}])
def test_a_plan_as_the_input_has_each_stop_once(settings, tmp_path):
    first = tour(airports(), METHOD=SAVINGS, OUTPUT_STOPS=str(tmp_path / "stops.gpkg"), **settings)
    again = tour(first["OUTPUT_STOPS"], METHOD=SAVINGS)
    assert sorted(column(again["OUTPUT_STOPS"], "id")[1:]) == sorted(column(airports(), "id"))
    assert run("geotour:matrix", {"INPUT": first["OUTPUT_STOPS"], "MATRIX_TYPE": 2, "OUTPUT": "memory:"})[
        "OUTPUT"
    ].featureCount() == len(column(first["OUTPUT_STOPS"], "id"))


def test_a_new_table_starts_with_the_stops(project, opened):
    stops = project.addMapLayer(airports())
    form = opened("fleettable")
    assert (form.stops(), form.shown()) == (stops, {"INPUT", "ID_FIELD", "OUTPUT"})


def test_the_new_button_makes_a_table_and_chooses_it(project, opened):
    project.addMapLayer(airports())
    form = opened("fleet")
    form.dialog.findChild(QToolButton, "New SHIPMENTS").click()
    table = project.mapLayer(form.wrappers["SHIPMENTS"].parameterValue())
    assert (table.name(), table.isEditable()) == ("Shipments", True)
    table.rollBack()
