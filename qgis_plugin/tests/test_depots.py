"""Depots that are picked among the stops, by an expression or a selection."""

import pytest
from helpers import Log, column, layer, refusal, run, tour
from qgis.core import QgsCoordinateReferenceSystem, QgsProcessingFeatureSourceDefinition

pytestmark = pytest.mark.usefixtures("project")


def towns(ids="abcd"):
    rows = zip(("0 0", "1 0", "5 0", "6 0"), ids, ("Aue", "Bonn", "Celle", "Daun"), (1, None, 3, 4))
    return layer(*rows, fields="id:string town:string size:int")


def depots(result):
    visits = result["OUTPUT_STOPS"]
    return [town for town, role in zip(column(visits, "town"), column(visits, "role")) if role == "depot"]


def fleet(stops, log=None, **parameters):
    return run("geotour:fleet", {"INPUT": stops, "ITERATIONS": 200, "OUTPUT_STOPS": "memory:", **parameters}, log)


@pytest.mark.parametrize("ids", ["abcd", "aaaa", [None] * 4])
def test_an_expression_picks_the_depot_whatever_the_ids(ids):
    result = tour(towns(ids), DEPOT_EXPRESSION="size = 3")
    assert depots(result) == ["Celle", "Celle"]
    assert result["OUTPUT_STOPS"].featureCount() == 5


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ({"DEPOT_EXPRESSION": "size > 9"}, "is true for none of the stops: size > 9"),
        ({"DEPOT_EXPRESSION": "size > 0"}, "is true for 3 stops, among them a and c"),
        ({"DEPOT_EXPRESSION": "town = Bonn"}, "'Bonn' not found"),
        ({"DEPOT_EXPRESSION": "town"}, 'gives the text "Aue", not true or false'),
        ({"DEPOT_EXPRESSION": "town = 'Bonn"}, '"Depot by expression": '),
        ({"DEPOT_EXPRESSION": "size = 3", "DEPOT": "a"}, 'only one of "Depot id" and "Depot by expression"'),
    ],
)
def test_an_expression_that_picks_no_one_stop_is_refused(parameters, said):
    assert said in refusal(towns(), **parameters)


def test_several_matches_are_a_fleets_depots():
    result = fleet(towns(), DEPOT_EXPRESSION="town IN ('Aue', 'Daun')")
    assert depots(result) == ["Aue", "Aue", "Daun", "Daun"]
    assert result["TOTAL"] == fleet(towns(), DEPOT="a,d")["TOTAL"]


@pytest.mark.parametrize("plan", [tour, fleet])
def test_a_selected_stop_is_the_depot_and_no_stop_besides(project, plan):
    stops = project.addMapLayer(towns())
    stops.selectByExpression("town = 'Bonn'")
    selected = QgsProcessingFeatureSourceDefinition(stops.id(), selectedFeaturesOnly=True)
    result = plan(stops, DEPOT_LAYER=selected)
    assert depots(result) == ["Bonn", "Bonn"]
    assert result["OUTPUT_STOPS"].featureCount() == 5
    assert plan(stops, DEPOT_LAYER=selected, INITIAL=result["OUTPUT_STOPS"])["TOTAL"] == result["TOTAL"]


def test_a_picked_depot_without_a_position_is_named():
    assert "the depot in feature 2" in refusal(layer("0 0", None, "1 1"), DEPOT_EXPRESSION="$id = 2")


@pytest.mark.parametrize("plan", [tour, fleet])
def test_a_warning_says_that_the_depots_leave_no_stop(project, plan):
    stops, log = project.addMapLayer(towns()), Log()
    stops.selectByIds([2])
    selected = QgsProcessingFeatureSourceDefinition(stops.id(), selectedFeaturesOnly=True)
    plan(selected, log, DEPOT_LAYER=selected)
    assert "no stop is left" in log.warnings[0]


def test_a_typed_point_is_not_quietly_read_in_another_crs(project):
    assert "EPSG:99999 is no known CRS" in refusal(towns(), DEPOT_POINT="1,1 [EPSG:99999]")
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    log = Log()
    for point in ("8,50 [EPSG:3857]", "8,50 [EPSG:4326]", "8000,50000"):
        tour(towns(), log, START_POINT=point)
    assert log.warnings == []
    assert "would be read in EPSG:3857. Name its CRS, like 8,50 [EPSG:4326]" in refusal(towns(), START_POINT="8,50")


@pytest.mark.parametrize("plan", [tour, fleet])
def test_a_table_without_geometry_is_told_from_a_layer_without_crs(plan):
    table = layer((None, 1, 2), fields="x:int y:int", shape="None", crs="")
    assert '"Stops" is a table without geometry' in refusal(table, by=plan)
    assert '"Depot layer" is a table without geometry' in refusal(towns(), by=plan, DEPOT_LAYER=table)


def test_a_field_with_a_dollar_sign_picks_no_depot():
    stops = layer(("0 0", "Aue", 0), ("1 0", "Bonn", 1), fields="town:string $depot:int")
    assert depots(fleet(stops)) == ["Aue", "Aue"]


def test_ids_come_from_the_field_that_a_file_would_give_them():
    stops = layer(("0 0", "Aue", "s1"), ("1 0", "Bonn", "s2"), fields="name:string stop_id:string")
    assert column(tour(stops, DEPOT="s2")["OUTPUT_STOPS"], "name") == ["Bonn", "Aue", "Bonn"]


def test_the_row_numbers_of_a_depot_do_not_pass_for_a_stop():
    stops = layer(("0 0", 1), ("1 0", 2), fields="fid:int")
    result = fleet(stops, DEPOT_LAYER=layer(("2 0", 1), fields="fid:int"))
    assert sorted(column(result["OUTPUT_STOPS"], "stop_id")) == ["1", "2", "depot", "depot"]
