"""Which features go in, and how they come out."""

import pytest
from helpers import EDDF, EDDF_TO_EDDM, EDDM, Log, airports, column, layer, refusal, run, shapes, tour
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate

from geotour.outputs import sinks

pytestmark = pytest.mark.usefixtures("project")


def saved(stops, path):
    return QgsVectorLayer(run("native:savefeatures", {"INPUT": stops, "OUTPUT": str(path)})["OUTPUT"])


def visited(result, field="id"):
    return sorted(column(result["OUTPUT_STOPS"], field)[1:])


def test_features_without_a_position_are_unserved():
    log = Log()
    result = tour(layer((None, "a"), (EDDF, "b"), ("Point EMPTY", "c"), (EDDM, "d"), fields="id:string"), log)
    assert column(result["OUTPUT_STOPS"], "id") == ["b", "d", "b", "a", "c"]
    assert column(result["OUTPUT_STOPS"], "role") == ["depot", "stop", "depot", "unserved", "unserved"]
    assert column(result["OUTPUT_STOPS"], "reason") == [None] * 3 + ["it has no position"] * 2
    assert column(result["OUTPUT_STOPS"], "leg")[3:] == [None, None]
    assert [shape.isEmpty() for shape in shapes(result["OUTPUT_STOPS"])] == [False] * 3 + [True] * 2
    assert result["UNSERVED"] == 2
    assert "left out: 2, the first in feature 1" in log.warnings[0]


@pytest.mark.parametrize(
    ("shape", "text"),
    [("MultiPoint", "(({}))"), ("PointZ", "({} 9000)"), ("PointM", "({} 7)"), ("MultiPointZM", "(({} 9000 7))")],
)
def test_other_kinds_of_point_work(shape, text):
    stops = layer(shape + text.format(EDDM), shape + " EMPTY", shape=shape)
    result = tour(stops, DEPOT_POINT=EDDF.replace(" ", ","))
    assert result["TOTAL"] / 2 == pytest.approx(EDDF_TO_EDDM, abs=1e-5)
    assert result["UNSERVED"] == 1
    assert shapes(result["OUTPUT_STOPS"])[1].asWkt() == shapes(stops)[0].asWkt()
    assert shapes(result["OUTPUT_STOPS"])[0].wkbType() == stops.wkbType()


def test_several_points_in_one_feature_and_lines_are_refused():
    stops = layer("MultiPoint ((0 0))", "MultiPoint ((1 1), (2 2))", shape="MultiPoint")
    assert "feature 2: it has 2 points" in refusal(stops)
    assert "not a point" in refusal(layer("LineString (0 0, 1 1)", shape="LineString"))


def test_stops_at_one_position_are_all_visited():
    result = tour(layer(*zip([EDDF, EDDF, EDDM, EDDM, EDDM], "abcde"), fields="id:string"))
    assert visited(result) == list("abcde")
    assert sorted(column(result["OUTPUT_STOPS"], "leg"))[:4] == [0] * 4


def test_no_stop_is_refused_and_a_few_work():
    assert '"Stops" has no stops' in refusal(layer())
    alone = tour(layer(EDDF))
    assert (alone["TOTAL"], alone["OUTPUT"].featureCount()) == (0, 0)
    assert column(alone["OUTPUT_STOPS"], "role") == ["depot"]
    assert column(tour(layer(EDDF, EDDM))["OUTPUT_STOPS"], "order") == [0, 1, 2]
    assert column(tour(layer(EDDF, EDDM, "13 52"))["OUTPUT_STOPS"], "order") == [0, 1, 2, 3]


def test_attributes_keep_their_values_and_types():
    ids = ["00A", "1E2", "007", "NA", "Zürich 東京", 'a, "b"']
    rows = [(f"{k} {k}", name, 2**60 + k, k + 0.0, QDate(2020, 1, k + 1), None) for k, name in enumerate(ids)]
    stops = layer(*rows, fields="id:string big:long real:double day:date blank:integer")
    output = tour(stops, DEPOT="007")["OUTPUT_STOPS"]
    assert [field.type() for field in output.fields()][:5] == [field.type() for field in stops.fields()]
    assert column(output, "id")[0] == "007"
    for name in stops.fields().names():
        assert dict(zip(column(output, "id"), column(output, name))) == dict(zip(ids, column(stops, name)))
    assert column(tour(stops, ID_FIELD="big", DEPOT=str(2**60 + 1))["OUTPUT_STOPS"], "id")[0] == "1E2"
    assert column(tour(stops, ID_FIELD="real", DEPOT="3")["OUTPUT_STOPS"], "id")[0] == "NA"


def test_ids_may_repeat_or_be_blank_unless_they_name_the_depot():
    stops = layer(*[(f"{k} 0", name, k) for k, name in enumerate(["A", "A", None, ""])], fields="iata:string k:integer")
    assert visited(tour(stops, ID_FIELD="iata"), "k") == [0, 1, 2, 3]
    assert "share that id" in refusal(stops, ID_FIELD="iata", DEPOT="A")


@pytest.mark.parametrize("storage", ["gpkg", "shp", "memory"])
def test_exactly_the_supplied_features_are_used(project, tmp_path, storage):
    stops = layer(*[(f"{k} 1", k) for k in range(8)], fields="id:integer")
    if storage != "memory":
        stops = saved(stops, tmp_path / f"stops.{storage}")
    project.addMapLayer(stops)
    selection = QgsProcessingFeatureSourceDefinition(stops.id(), True)
    assert '"Stops" has no stops' in refusal(selection)
    stops.selectByExpression("id % 3 = 1")
    assert visited(tour(selection)) == [1, 4, 7]
    stops.setSubsetString("id > 3")
    assert visited(tour(stops)) == [4, 5, 6, 7]
    stops.setSubsetString("")
    stops.startEditing()
    stops.selectByExpression("id % 3 = 1")
    stops.deleteFeatures(stops.selectedFeatureIds())
    added = QgsFeature(stops.fields())
    added["id"] = 99
    added.setGeometry(QgsGeometry.fromWkt("Point (5 5)"))
    stops.addFeature(added)
    assert visited(tour(stops)) == [0, 2, 3, 5, 6, 99]
    stops.rollBack()


def test_legs_sum_to_routes_and_routes_to_the_total():
    result = tour(airports(), MAX_STOPS=10)
    lengths = dict(zip(column(result["OUTPUT"], "route"), column(result["OUTPUT"], "length")))
    assert sum(lengths.values()) == pytest.approx(result["TOTAL"], abs=1e-9)
    assert sum(column(result["OUTPUT"], "stops")) == 72
    for route, length in lengths.items():
        visits = list(result["OUTPUT_STOPS"].getFeatures(f"route = {route}"))
        assert [visit["order"] for visit in visits] == list(range(len(visits)))
        assert len(visits) <= 12
        for k, visit in enumerate(visits):
            assert visit["distance"] == pytest.approx(sum(earlier["leg"] for earlier in visits[: k + 1]), abs=1e-9)
        assert visits[-1]["distance"] == length


def test_demands_come_from_a_field():
    rows = [("0 0", None, "0"), ("1 0", 0.1, "1"), ("1 1", 0.1, "x"), ("0 1", 0.1, "1"), ("2 2", None, "1")]
    stops, log = layer(*rows, fields="Demand:double kg:string"), Log()
    assert column(tour(stops, log, CAPACITY=0.3, IGNORE="kg")["OUTPUT"], "load") == [0.3]
    assert "demand of 0: 1" in log.warnings[0]
    assert 'feature 3 (id "3"): the demand "x"' in refusal(stops, CAPACITY=2, DEMAND_FIELD="kg")
    assert 'no column "tons"' in refusal(stops, DEMAND_FIELD="tons")


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
def test_no_row_or_field_is_lost_in_a_file(tmp_path, suffix):
    fields = "fid:integer geom:string Route:string distance:string distance_2_old:string"
    stops = layer((EDDF, 7, "g", "r", "d", "o"), (EDDM, 9, "h", "s", "e", "p"), (None, 3, *"itfq"), fields=fields)
    output = QgsVectorLayer(tour(stops, OUTPUT_STOPS=str(tmp_path / f"out.{suffix}"))["OUTPUT_STOPS"])
    assert column(output, "input_fid") == [7, 9, 7, 3]
    assert column(output, "input_geom") == list("ghgi")
    assert column(output, "Route") == list("rsrt")
    assert column(output, "distance") == list("dedf")
    assert column(output, "route_2") == [1, 1, 1, None]
    assert column(output, "distance_3")[1] == pytest.approx(EDDF_TO_EDDM, abs=1e-5)


@pytest.mark.parametrize(("suffix", "own"), [("sqlite", "ogc_fid"), ("sqlite", "geometry"), ("gdb", "OBJECTID")])
def test_other_formats_keep_other_names_for_themselves(tmp_path, suffix, own):
    written = f"input_{own.lower()}"
    stops = layer((EDDF, 7), (EDDM, 9), fields=f"{own}:integer")
    assert column(tour(stops, OUTPUT_STOPS=str(tmp_path / f"out.{suffix}"))["OUTPUT_STOPS"], written) == [7, 9, 7]
    assert column(tour(stops)["OUTPUT_STOPS"], own) == [7, 9, 7]


def test_a_write_that_fails_quietly_ends_the_run():
    numbers = layer(fields="n:integer")
    with pytest.raises(QgsProcessingException, match=r"OUTPUT: cannot write here: .*word"):
        sinks.Sink(numbers.dataProvider(), numbers.fields(), "OUTPUT", "here", "").add([(QgsGeometry(), ["word"])])


def test_a_refusal_leaves_an_older_output_whole(tmp_path):
    path = tmp_path / "routes.geojson"
    path.write_text("older")
    refusal(layer("0 0", "0 120"), OUTPUT=str(path))
    assert path.read_text() == "older"
