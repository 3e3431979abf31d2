"""geotour:fleet, and the ends of geotour:tour. Most stops lie on a line, where the right plan is plain to see."""

import time

import pytest
from helpers import (
    EDDF,
    EDDF_TO_EDDM,
    EDDM,
    KM,
    METRES,
    MILES,
    NAUTICAL_MILES,
    PLANE,
    Log,
    airports,
    column,
    layer,
    reprojected,
    run,
    shapes,
    tour,
)
from qgis.core import (
    NULL,
    QgsExpressionContextUtils,
    QgsProcessingException,
    QgsRenderContext,
    QgsSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate, QDateTime, QTime

pytestmark = pytest.mark.usefixtures("application")

OUTPUTS = dict.fromkeys(["OUTPUT", "OUTPUT_STOPS", "OUTPUT_UNSERVED"], "memory:")
FLAT = {"METRIC": PLANE, "UNIT": METRES}


def on_line(*rows, fields=""):
    """Make a layer from rows of an id, an x in metres and further attributes."""
    placed = ((f"{x} 0", name, *more) for name, x, *more in rows)
    return layer(*placed, fields=f"id:string {fields}", crs="EPSG:3857")


def table(fields, *rows):
    return layer(*((None, *row) for row in rows), fields=fields, shape="None", crs="")


def fleet(stops, log=None, **parameters):
    return run("geotour:fleet", {"INPUT": stops, "ITERATIONS": 1000, **OUTPUTS, **FLAT, **parameters}, log)


def refusal(stops, **parameters):
    with pytest.raises(QgsProcessingException) as caught:
        fleet(stops, **parameters)
    assert "Traceback" not in str(caught.value)
    return str(caught.value)


def four():
    return on_line(("b", 1), ("d", 7), ("a", 0), ("c", 3))


@pytest.mark.parametrize(
    ("ends", "order", "length"),
    [
        ({"START": "b"}, "bacd", 8),
        ({"END": "b"}, "dcab", 8),
        ({"DEPOT": "d", "OPEN": True}, "dcba", 7),
        ({"START": "b", "END": "c"}, "badc", 12),
        ({"START_POINT": "9,0", "END": "a"}, "-dcba", 9),
        ({"START_POINT": "-1,0", "END_POINT": "9,0"}, "-abcd-", 10),
    ],
)
def test_a_tour_starts_and_ends_where_it_is_told(ends, order, length):
    result = tour(four(), **FLAT, **ends)
    assert "".join(name or "-" for name in column(result["OUTPUT_STOPS"], "id")) == order
    assert result["TOTAL"] == shapes(result["OUTPUT"])[0].length() == length
    assert sum(column(result["OUTPUT_STOPS"], "leg")) == column(result["OUTPUT_STOPS"], "distance")[-1] == length
    assert tour(four(), INITIAL=result["OUTPUT_STOPS"], **FLAT, **ends)["TOTAL"] == length


def test_a_tour_may_be_open_at_both_ends_or_have_nothing_between_them():
    result = tour(four(), OPEN=True, **FLAT)
    assert (result["TOTAL"], column(result["OUTPUT_STOPS"], "order")) == (7, [1, 2, 3, 4])
    assert tour(four(), INITIAL=result["OUTPUT_STOPS"], OPEN=True, **FLAT)["TOTAL"] == 7
    assert column(tour(layer(EDDF, EDDM), START="2", END="1")["OUTPUT"], "length") == pytest.approx([EDDF_TO_EDDM])
    log = Log()
    assert tour(layer(EDDF, EDDM), log, START="2", END="1", MAX_LENGTH=9)["OUTPUT"].featureCount() == 0
    assert log.warnings[0].startswith("there is no route")
    assert 'only one of "Start id" and "Start on the map"' in refusal(four(), START="a", START_POINT="1,1")


def test_every_output_is_declared(application):
    algorithm = application.processingRegistry().algorithmById("geotour:fleet")
    papers = dict.fromkeys(("OUTPUT_LEGS", "OUTPUT_HTML", "OUTPUT_XLSX"), "TEMPORARY_OUTPUT")
    assert set(fleet(four(), **papers)) == {output.name() for output in algorithm.outputDefinitions()}


def test_a_mixed_fleet_works_from_depots_in_another_crs():
    stops = on_line(
        ("a", 10, 0.1, 1), ("b", 20, 0.2, 1), ("c", 990, 0.1, 5), ("d", 5, 9, 0), fields="kg:double seats:int"
    )
    depots = layer(("0 0", 1, "West"), ("1000 0", 2, "East"), fields="id:int name:string", crs="EPSG:3857")
    vehicles = table(
        "name:string depot:string count:int capacity_kg:double capacity_seats:int fixed_cost:double",
        *(("Van", "West", 2, 0.3, 2, 100), ("Bus", "East", 1, 0.1, 9, 50)),
    )
    given, log = {"DEPOT_LAYER": reprojected(depots, "EPSG:4326"), "FLEET": vehicles}, Log()
    assert 'no depot or stop has the id "West"' in refusal(stops, **given)
    result = fleet(stops, log, DEPOT_ID_FIELD="name", **given)
    routes, visits = result["OUTPUT"], result["OUTPUT_STOPS"]
    assert [result[name] for name in ("TOTAL", "LENGTH", "LONGEST")] == pytest.approx([210, 60, 40])
    assert [result[name] for name in ("ROUTES", "IDLE", "UNSERVED", "DURATION")] == [2, 1, 1, None]
    assert [column(routes, name) for name in ("route", "vehicle", "start_id")] == [
        [1, 3],
        ["Van", "Bus"],
        ["West", "East"],
    ]
    assert (column(routes, "load_kg"), column(routes, "load_seats")) == ([0.3, 0.1], [2, 5])
    assert column(routes, "cost") == pytest.approx([140, 70])
    assert column(visits, "stop_id")[3:] == ["West", "East", "c", "East", "d"]
    assert column(visits, "load_seats") == [0, 1, 2, 2, 0, 5, 5, None]
    assert shapes(visits)[4].asPoint().x() == pytest.approx(1000)
    assert column(result["OUTPUT_UNSERVED"], "kg") == [9]
    assert column(result["OUTPUT_UNSERVED"], "reason")[0].startswith("impossible even alone, because its demand of 9")
    assert {"Idle vehicles: 2 (Van).", "Longest route: 40.000 m, by vehicle 1 (Van)."} <= set(log.infos)
    assert not any("not used" in warning for warning in log.warnings)
    assert fleet(stops, DEPOT_ID_FIELD="name", INITIAL=visits, **given)["TOTAL"] == result["TOTAL"]


def test_vehicles_of_a_point_layer_start_where_they_stand():
    result = fleet(four(), FLEET=on_line(("left", -1), ("far", 500), ("right", 8)), OPEN=True)
    assert (column(result["OUTPUT"], "vehicle"), result["TOTAL"]) == (["left", "right"], 5)
    assert column(result["OUTPUT_STOPS"], "route")[-1] is None
    assert shapes(result["OUTPUT_STOPS"])[-1].asPoint().x() == 500
    unnamed = fleet(layer("1 0", crs="EPSG:3857"), DEPOT_LAYER=layer("0 0", "9 0", crs="EPSG:3857"))
    assert column(unnamed["OUTPUT_STOPS"], "stop_id") == ["depot 1", "1", "depot 1", "depot 2"]


def test_a_fleet_may_be_a_table_as_people_save_it(project, tmp_path):
    path = tmp_path / "vans.csv"
    path.write_text("Our vans\nName;Capacity;X;Y\nsmall;2,5;-1;0\n;;;\n")
    opened = project.addMapLayer(QgsVectorLayer(str(path)))
    for given in (str(path), opened, opened.id()):
        assert [fleet(four(), FLEET=given)[name] for name in ("TOTAL", "UNSERVED", "IDLE")] == [4, 2, 0]
    log = Log()
    assert fleet(four(), log, FLEET=table("max_stops:int lon:int", (1, 8), (None, None)))["UNSERVED"] == 2
    assert 'these columns of the fleet are not used: "lon"' in log.warnings


def test_a_small_fleet_serves_by_priority_and_balance_uses_idle_vehicles():
    stops = on_line(("home", 0, None), ("near", 1, 1), ("far", -9, 5), fields="rank:int")
    left = fleet(stops, VEHICLES=1, MAX_STOPS=1, PRIORITY_FIELD="rank")["OUTPUT_UNSERVED"]
    assert (column(left, "id"), column(left, "reason")[0][:13]) == (["near"], "no room found")
    corner = layer("0 0", "3 0", "0 4", crs="EPSG:3857")
    plans = (fleet(corner, VEHICLES=5, BALANCE=balance) for balance in (False, True))
    assert [(plan["IDLE"], plan["LONGEST"], plan["TOTAL"]) for plan in plans] == [(4, 12, 12), (3, 8, 14)]


def at(day, hour, minute=0):
    return QDateTime(QDate(2026, 3, day), QTime(hour, minute))


@pytest.mark.parametrize(
    ("kind", "first", "second", "arrivals", "wait"),
    [
        ("double", (480, 480), (600, 660), [480, 500], 100),
        ("time", (QTime(23, 0), QTime(23, 0)), (QTime(23, 50), QTime(1, 0)), ["23:00:00", "23:20:00"], 30),
        ("datetime", (at(9, 23), at(9, 23)), (at(10, 1), None), [at(9, 23), at(9, 23, 20)], 100),
        ("date", (QDate(2026, 3, 9),) * 2, (QDate(2026, 3, 11),) * 2, [at(10, 0), at(10, 0, 20)], 1420),
    ],
)
def test_windows_come_in_any_type_of_field(kind, first, second, arrivals, wait):
    rows = ("home", 0, None, None), ("a", 10, *first), ("b", 20, *second)
    stops = on_line(*rows, fields=f"early:{kind} late:{kind}")
    fields = {"WINDOW_START_FIELD": "early", "WINDOW_END_FIELD": "late"}
    result = fleet(stops, VEHICLES=1, SPEED=60, SERVICE="10", **fields)
    assert column(result["OUTPUT_STOPS"], "arrival")[1:3] == arrivals
    assert column(result["OUTPUT_STOPS"], "wait") == [0, 0, wait, 0]
    assert column(result["OUTPUT"], "duration") == [result["DURATION"]] == [40 + 20 + wait]
    assert 'give "Speed"' in refusal(stops, **fields)


def test_a_stop_that_misses_its_window_is_told_from_one_without_room():
    rows = ("home", 0, None, None), ("east", 10, 10, 12), ("west", -11, 10, 12), ("far", 50, 0, 49)
    result = fleet(on_line(*rows, fields="window_start:int window_end:int"), VEHICLES=1, SPEED=60, SERVICE="5")
    reasons = dict(zip(*(column(result["OUTPUT_UNSERVED"], name) for name in ("id", "reason"))))
    assert reasons.keys() == {"west", "far"}
    assert reasons["west"].startswith("no room found")
    assert reasons["far"].startswith("impossible even alone, because its window")
    assert [column(result["OUTPUT_STOPS"], name)[1] for name in ("arrival", "wait", "departure")] == [10, 0, 15]


@pytest.mark.parametrize(
    ("unit", "name", "km"), [(KM, "km", 1), (MILES, "mi", 1.609344), (NAUTICAL_MILES, "nm", 1.852)]
)
def test_limits_speeds_and_outputs_agree_in_each_unit(unit, name, km):
    leg, log = EDDF_TO_EDDM / km, Log()
    given = {"METRIC": 0, "UNIT": unit, "SPEED": leg}
    result = fleet(layer(EDDF, EDDM), log, MAX_LENGTH=2 * leg + 0.01, LEG_RANGE=leg + 0.01, **given)
    assert [result["LENGTH"], result["DURATION"]] == pytest.approx([2 * leg, 120], rel=1e-5)
    assert {*column(result["OUTPUT"], "unit"), *column(result["OUTPUT_STOPS"], "unit")} == {name}
    assert any(f"{2 * leg:.3f} {name} " in line for line in log.infos)
    for limit in ({"MAX_LENGTH": round(2 * leg - 1)}, {"LEG_RANGE": round(leg - 1)}):
        [reason] = column(fleet(layer(EDDF, EDDM), **limit, **given)["OUTPUT_UNSERVED"], "reason")
        assert f"of {max(limit.values())} {name}" in reason


def test_bad_input_names_its_feature_and_field():
    def second(fields, *values):
        return on_line(("home", 0, *[None] * len(values)), ("a", 1, *values), fields=fields)

    assert 'feature 2 (id "a"): the demand -1' in refusal(second("demand:int", -1), CAPACITY=1)
    assert '"lots" in column "demand"' in refusal(second("demand:string", "lots"), CAPACITY=1)
    assert "ends before it starts" in refusal(second("opens:datetime closes:datetime", at(9, 8), at(9, 7)), SPEED=1)
    assert "ends before it starts" in refusal(second("opens:int closes:int", 600, 540), SPEED=1)
    assert 'fleet: feature 2: "-3" in column "count"' in refusal(four(), FLEET=table("count:int", (1,), (-3,)))
    assert '"Fleet table" has no vehicles' in refusal(four(), FLEET=table("count:int"))
    assert "feature 2 has no position" in refusal(four(), DEPOT_LAYER=layer("0 0", None, crs="EPSG:3857"))
    assert '"Fleet table" has no coordinate' in refusal(layer(EDDF), FLEET=layer(EDDM, crs=""), METRIC=0)
    assert 'choose them for "Routes"' in refusal(layer(EDDF), OUTPUT_UNSERVED="left.gpx", METRIC=0)


def test_fields_that_are_not_used_are_named():
    stops, log = on_line(("a", 0, None, "mail"), ("b", 1, 500, "express"), fields="closes:int service:string"), Log()
    assert column(fleet(stops, log)["OUTPUT"], "load") == [None]
    assert fleet(stops, log, SPEED=60)["DURATION"] == 2
    assert [warning.split()[1] for warning in log.warnings] == ['"closes"', '"service"']
    assert "is no duration" in refusal(stops, SPEED=60, SERVICE_FIELD="service")


def test_a_cost_table_may_cover_a_layer_of_depots():
    legs = table("from:string to:string cost:double", ("H", "a", 10), ("a", "b", 20), ("b", "H", 40), ("b", "a", 99))
    result = fleet(on_line(("a", 1), ("b", 2)), DEPOT_LAYER=on_line(("H", 0)), COSTS=legs, SPEED=60, COST_UNIT=[1])
    assert column(result["OUTPUT_STOPS"], "arrival") == [0, 10, 30, 70]
    assert "no costs for the vehicles" in refusal(on_line(("a", 1)), FLEET=on_line(("van", 0)), COSTS=legs)


@pytest.mark.parametrize("extension", ["gpkg", "shp"])
def test_no_row_or_field_is_lost_in_a_file(tmp_path, extension):
    fields = "fid:int route:string departure:string weight_in_kg:int weight_in_lb:int window_start:datetime"
    rows = [(name, x, x + 1, "mine", "mine", x, x, at(9, 8)) for name, x in (("H", 0), ("a", 1), ("b", 2), ("c", 9))]
    files = {name: str(tmp_path / f"{name}.{extension}") for name in OUTPUTS}
    result = fleet(on_line(*rows, fields=fields), CAPACITIES="weight_in_kg=2,weight_in_lb=2", SPEED=60, **files)
    visits = QgsVectorLayer(result["OUTPUT_STOPS"])
    assert sorted(column(visits, "input_fid")) == [1, 1, 1, 1, 2, 3, 10]
    assert set(column(visits, "route") + column(visits, "departure")) == {"mine"}
    assert column(visits, "route_2") == [1, 1, 1, 2, 2, 2, None]
    assert column(visits, "departur_2")[0] in (at(9, 8), "2026/03/09 08:00:00.000")
    for name in ("load_weigh", "load_wei_2"):
        assert sorted(column(result["OUTPUT"], name)) == [1, 2]
    assert column(result["OUTPUT_UNSERVED"], "reason")[0].endswith("over the capacity of 2")


def test_names_that_a_shapefile_has_cut_are_understood(tmp_path):
    def saved(source, name):
        return run("native:savefeatures", {"INPUT": source, "OUTPUT": str(tmp_path / name)})["OUTPUT"]

    stops = on_line(("a", 10, 100, 5), fields="window_start:int service_time:int")
    vehicles = on_line(("van", 0, 60, 95, 3), fields="speed:int shift_start:int cost_per_distance:int")
    result = fleet(saved(stops, "stops.shp"), FLEET=saved(vehicles, "fleet.shp"))
    assert (column(result["OUTPUT_STOPS"], "departure"), result["TOTAL"]) == ([95, 110, 120], 60)
    assert column(fleet(saved(stops, "again.shp"), DEPOT_POINT="0,0", SPEED=60)["OUTPUT"], "departure") == [90]


def colours(styled):
    renderer, context = styled.renderer(), QgsRenderContext()
    context.expressionContext().appendScope(QgsExpressionContextUtils.layerScope(styled))
    renderer.startRender(context, styled.fields())
    found = []
    for feature in styled.getFeatures():
        context.expressionContext().setFeature(feature)
        symbol = renderer.symbolForFeature(feature, context)
        tint = symbol[0].dataDefinedProperties().property(QgsSymbolLayer.Property.PropertyFillColor)
        found.append(tint.valueAsColor(context.expressionContext(), symbol.color())[0].name())
    renderer.stopRender(context)
    return found


@pytest.mark.parametrize(("source", "most_stops", "different"), [("germany.csv", 8, 9), ("airports.csv", 8, 100)])
def test_each_route_and_its_stops_have_a_colour(project, source, most_stops, different):
    import processing

    stops = airports(source)
    stops.setSubsetString("$id <= 900")
    parameters = {"INPUT": stops, "MAX_STOPS": most_stops, "METHOD": 0, **OUTPUTS}
    result = processing.runAndLoadResults("geotour:fleet", parameters, feedback=Log())
    routes, visits = (project.mapLayer(result[name]) for name in ("OUTPUT", "OUTPUT_STOPS"))
    by_route = dict(zip(column(routes, "route"), colours(routes)))
    assert len(set(by_route.values())) == min(len(by_route), 100) >= different
    for route, role, colour in zip(column(visits, "route"), column(visits, "role"), colours(visits)):
        assert (colour == by_route[route]) == (role == "stop")


def test_an_arrival_in_the_hour_that_summer_time_skips_is_kept(monkeypatch):
    stops = on_line(("home", 0, None), ("a", 1, "2026-03-29 02:30 to 2026-03-29 02:30"), fields="window:string")
    try:
        with monkeypatch.context() as zone:
            zone.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
            time.tzset()
            arrival = column(fleet(stops, SPEED=60)["OUTPUT_STOPS"], "arrival")[1]
            assert (arrival.isValid(), arrival.toUTC().time()) == (True, QTime(1, 30))
    finally:
        time.tzset()


@pytest.mark.parametrize("name", ["FIXED_COST", "SEED", "CLEARANCE", "MAX_LENGTH"])
def test_a_number_that_cannot_be_read_is_not_taken_for_its_default(name):
    assert '"1,5"' in refusal(four(), **{name: "1,5"})


def test_a_null_is_a_parameter_that_is_not_given():
    assert fleet(four(), MAX_STOPS=NULL, DEPOT=NULL, DEMAND_FIELD=NULL, DEPOT_ID_FIELD=NULL)["TOTAL"] == 14
