"""No plan rests on a field that was misread or dropped."""

import pytest
from helpers import KM, METRES, PLANE, Log, column, layer, refusal, run, tour

pytestmark = pytest.mark.usefixtures("project")

CORNERS = {"D": "0 0", "A": "0 11000", "B": "10000 11000", "C": "10000 0"}
KILOMETRES = [[0, 11, 15, 10], [11, 0, 10, 15], [15, 10, 0, 11], [10, 15, 11, 0]]
DAY = {"SPEED": 40, "SHIFT": "07:00-18:00", "VEHICLES": 1}
HOURS, OWN_UNIT = 1, 10


def corners(field="note:string", values=(None,) * 4):
    return layer(*zip(CORNERS.values(), CORNERS, values), fields=f"id:string {field}", crs="EPSG:3857")


def table(fields, *rows):
    return layer(*((None, *row) for row in rows), fields=fields, shape="None", crs="")


def legs(names, *factors, half=False):
    origin, target, *values = names.split()
    rows = [
        (start, end, *(KILOMETRES[i][j] * factor for factor in factors))
        for i, start in enumerate(CORNERS)
        for j, end in enumerate(CORNERS)
        if i < j or not half
    ]
    return table(" ".join([f"{origin}:string {target}:string", *(f"{name}:double" for name in values)]), *rows)


def fleet(stops, log=None, **parameters):
    given = {"INPUT": stops, "METRIC": PLANE, "ITERATIONS": 200, "OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"}
    return run("geotour:fleet", {**given, **parameters}, log)


def saved(table, path):
    return run("native:savefeatures", {"INPUT": table, "OUTPUT": str(path)})["OUTPUT"]


@pytest.mark.parametrize("unit", [{}, {"UNIT": KM}])
def test_a_fleet_in_km_goes_with_a_table_in_km(unit):
    van = table("speed_kmh:double shift:string max_km:double cost_per_km:double", (30, "08:00-09:00", 30, 2))
    nameless = legs("InputID TargetID Distance", 1000)
    for costs in ({"COSTS": legs("FROM_ID TO_ID DURATION_H DIST_KM", 0.05, 1)}, {"COSTS": nameless, "COST_UNIT": 1}):
        result = fleet(corners(), FLEET=van, **costs, **unit)
        assert [result[name] for name in ("LENGTH", "DURATION", "TOTAL", "UNSERVED")] == pytest.approx([20, 40, 40, 2])
    assert "Unit of the cost table" in refusal(corners(), by=fleet, FLEET=van, COSTS=nameless, **unit)


def test_the_dialogs_unit_asks_for_the_tables_only_beside_a_limit():
    costs = legs("InputID TargetID Distance", 1000)
    assert column(tour(corners(), COSTS=costs, UNIT=KM)["OUTPUT"], "unit") == ["units"]
    assert "Unit of the cost table" in refusal(corners(), COSTS=costs, UNIT=KM, MAX_LENGTH=30)
    assert tour(corners(), COSTS=costs, UNIT=KM, MAX_LENGTH=30, COST_UNIT=[METRES])["TOTAL"] == 72
    assert tour(corners(), COSTS=costs, UNIT=KM, MAX_LENGTH=30_000, COST_UNIT=[OWN_UNIT])["TOTAL"] == 72_000
    assert tour(corners(), COSTS=costs, MAX_LENGTH=30_000, COST_UNIT=[])["TOTAL"] == 72_000


def test_one_table_gives_lengths_and_times():
    routes = tour(corners(), COSTS=legs("FROM_ID TO_ID DURATION_H DIST_KM", 0.05, 1), UNIT=METRES)["OUTPUT"]
    assert (*column(routes, "length"), *column(routes, "minutes")) == pytest.approx((42_000, 126))


def test_id_fields_can_be_named_and_a_chart_filled_in():
    assert tour(corners(), COSTS=legs("start_vid end_vid agg_cost", 1))["TOTAL"] == 42
    assert tour(corners(), COSTS=legs("de vers prix", 1), FROM_FIELD="de", TO_FIELD="vers")["TOTAL"] == 42
    chart = legs("from to cost", 1, half=True)
    assert "one half" in refusal(corners(), COSTS=chart)
    assert tour(corners(), COSTS=chart, BOTH_WAYS=True)["TOTAL"] == 42


def test_a_stop_without_a_position_is_served_by_the_table():
    stops = layer(*((None if name == "B" else "9 50", name) for name in CORNERS), fields="id:string")
    result = tour(stops, COSTS=legs("from to cost", 1))
    assert (result["TOTAL"], result["UNSERVED"]) == (42, 0)
    assert "B" in column(result["OUTPUT_STOPS"], "id")


def test_windows_are_kept_or_refused(tmp_path):
    windows, log = (None, "14:00-15:00", "08:00-09:00", "11:00-12:00"), Log()
    cut = saved(corners("time_windows:string", windows), tmp_path / "stops.shp")
    assert column(fleet(cut, log, **DAY)["OUTPUT_STOPS"], "id") == list("DBCAD")
    assert "Fields of stops: time_windo as window." in log.infos
    odd = corners("when:string", windows)
    assert '"when" holds times' in refusal(odd, by=fleet, **DAY)
    assert [fleet(odd, IGNORE=names, **DAY)["TOTAL"] for names in ("when", ["when"])] == [42, 42]


def test_hours_are_not_taken_for_minutes():
    stops = corners("window:string", (None, "14-15", "8-9", "11-12"))
    assert "look like hours" in refusal(stops, by=fleet, SPEED=40)
    assert column(fleet(stops, TIME_UNIT=HOURS, **DAY)["OUTPUT_STOPS"], "id") == list("DBCAD")


def test_a_tour_counts_loads_or_refuses_them():
    def routes(field, values, **more):
        return tour(corners(field, values), CAPACITY=2000, **more)["OUTPUT"].featureCount()

    assert routes("demand_kg:double", (None, 1200, 850, 1)) == 2
    assert routes("demand:string", (None, "1,200", "850", "1")) == 2
    assert "may be 1200" in refusal(corners("demand:string", (None, "1.200", "850", "1")), CAPACITY=2000)
    assert "Demand field" in refusal(corners("poids:double", (None, 1200, 850, 1)), CAPACITY=2000)
    assert "name the depot" in refusal(corners("demand:double", (900, 1200, 850, 1)), CAPACITY=2000)


def test_a_fleets_totals_and_cut_units_are_refused(tmp_path):
    vans = table("name:string count:integer", ("van", 2), ("truck", 1), ("Total", 3))
    assert "row of totals" in refusal(corners(), by=fleet, FLEET=vans)
    cut = saved(layer(("9 50", 2), fields="cost_per_mile:double"), tmp_path / "fleet.shp")
    assert "cost_per_m may be m, mi" in refusal(corners(), by=fleet, FLEET=cut)


def test_landings_take_time():
    def minutes(field, **more):
        stops = layer("0 0", "200000 0", crs="EPSG:3857")
        fields = layer(("100000 0", 20), fields=f"{field}:double", crs="EPSG:3857")
        return fleet(stops, REFUEL=fields, LEG_RANGE=150, SPEED=200, **more)["DURATION"]

    assert (minutes("turnaround"), minutes("elevation", REFUEL_TIME="0:15")) == pytest.approx((160, 150))


def test_a_one_way_plan_is_not_taken_for_a_round_trip():
    first = tour(corners(), METRIC=PLANE, START="A", END="C")
    assert "does not return" in refusal(corners(), METRIC=PLANE, INITIAL=first["OUTPUT_STOPS"])
    assert tour(corners(), METRIC=PLANE, START="A", END="C", INITIAL=first["OUTPUT_STOPS"])["TOTAL"] == first["TOTAL"]


def test_a_stop_at_zero_draws_a_warning():
    log = Log()
    tour(layer(("9 50", "D"), ("0 0", "B"), ("9 50.1", "A"), fields="id:string"), log)
    assert 'at 0, 0, where geocoders put what they cannot find: feature 2 (id "B")' in log.warnings[0]


def test_a_limit_in_km_is_not_taken_for_degrees():
    assert "lengths are degrees" in refusal(layer("9 50", "9 51"), METRIC=PLANE, UNIT=KM, MAX_LENGTH=100)
