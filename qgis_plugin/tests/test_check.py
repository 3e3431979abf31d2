"""geotour:check, on plans that were edited in the attribute table."""

import subprocess

import pytest
from helpers import ROOT, Log, column, layer, refusal, run, variable
from qgis.core import NULL, QgsVectorLayer
from test_fleet import FLAT, OUTPUTS, fleet, on_line, table
from test_styles import drawn_labels, legend

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def job():
    """The van takes a and b, and the bus c and d. The stops have a field vehicle of their own."""
    rows = (("home", 0, 0), ("a", -10, 1), ("b", -20, 1), ("c", 30, 1), ("d", 40, 2))
    stops = on_line(*((*row, "own") for row in rows), fields="demand:int vehicle:string")
    vehicles = table("name:string capacity:int", ("Van", 2), ("Bus", 3))
    return {"stops": stops, "FLEET": vehicles, "DEPOT": "home", "SPEED": 60, "SHIFT": "08:00-18:00"}


def edited(plan, **edits):
    """Change some stops' fields, without saving."""
    stops = plan["OUTPUT_STOPS"]
    stops = QgsVectorLayer(stops) if isinstance(stops, str) else stops
    stops.startEditing()
    for feature in stops.getFeatures():
        for field, value in edits.get(feature["id"], {}).items():
            stops.changeAttributeValue(feature.id(), stops.fields().indexOf(field), value)
    return stops


def check(stops, log=None, **parameters):
    return run("geotour:check", {"INPUT": stops, **OUTPUTS, **FLAT, **parameters}, log)


def cells(plan, *fields):
    stops = plan["OUTPUT_STOPS"]
    return {name: rest for name, *rest in zip(*(column(stops, field) for field in ("id", *fields)))}


@pytest.mark.parametrize("place", ["memory:", "plan.gpkg", "plan.shp"])
@pytest.mark.parametrize("edit", [{"route": 1, "order": 9}, {"vehicle_2": "van", "order": 9}])
def test_an_overload_is_drawn_and_put_on_its_stop(job, tmp_path, place, edit):
    plan, log = fleet(**job, OUTPUT_STOPS=place if ":" in place else str(tmp_path / place)), Log()
    stops = edited(plan, c=edit, a={"order": 1}, b={"order": 2})
    result = check(log=log, **job, PLAN=stops, SECONDS=60, METHOD=0)
    assert (result["VALID"], result["TOTAL"], column(result["OUTPUT"], "load")) == (
        False,
        10 + 10 + 50 + 30 + 80,
        [3, 2],
    )
    overload = "route 1 carries 3, over the capacity of 2"
    assert cells(result, "route", "order", "arrival", "broken")["c"] == [1, 3, "09:10:00", overload]
    assert column(result["OUTPUT"], "broken") == [overload, None]
    assert '"c" leaves route 2 and is now stop 3 of route 1.' in log.infos
    assert log.warnings == [f"Broken: {overload}."]


def test_a_broken_rule_is_on_the_map(job, project):
    import processing

    stops = edited(fleet(**job), c={"route": 1, "order": 9})
    given = {"INPUT": job.pop("stops"), **job, **FLAT, "PLAN": stops, **OUTPUTS}
    marked = project.mapLayer(processing.runAndLoadResults("geotour:check", given, Log())["OUTPUT_STOPS"])
    assert project.layerTreeRoot().children()[0].name().endswith(" m, 1 broken rule")
    [routes] = project.mapLayersByName("Routes")
    assert [len(item.symbol()) for item in routes.renderer().legendSymbolItems()] == [3, 2]  # The first one glows.
    assert "Breaks a rule" in legend(marked)
    assert any(
        "over the capacity" in " ".join(text.split()) for text in drawn_labels(marked, marked.extent().buffered(9))
    )


def test_a_stop_that_is_taken_out_stays_out_until_it_is_given_a_route(job):
    out = check(**job, PLAN=edited(fleet(**job), d={"route": NULL}))
    assert (out["VALID"], cells(out, "reason", "locked")["d"]) == (True, ["it was taken out of the plan", 1])
    again = fleet(**job, INITIAL=out["OUTPUT_STOPS"])
    assert cells(again, "role")["d"] == ["unserved"]
    assert check(**job, PLAN=edited(again, d={"vehicle_2": "Van"}))["UNSERVED"] == 0


def test_a_layer_without_the_old_routes_goes_by_route_and_says_so(job):
    stops, log = edited(fleet(**job), a={"route": 2, "order": 0}, d={"route": 1, "order": 0}, b={"route": 2}), Log()
    stops.deleteAttributes([stops.fields().indexOf(name) for name in ("locked", "oldroute", "oldorder")])
    result = check(log=log, **job, PLAN=stops)
    assert (result["VALID"], column(result["OUTPUT"], "stops")) == (True, [1, 3])
    assert "goes by the numbers of its routes" in log.warnings[0]


def test_a_shipment_moves_whole(job):
    job |= {"SHIPMENTS": table("id:string from:string to:string", ("box", "a", "d")), "IGNORE": "demand"}
    plan = fleet(**job)
    other = 3 - column(plan["OUTPUT"], "route")[0]
    result = check(**job, PLAN=edited(plan, d={"route": other}))
    assert (result["VALID"], cells(result, "route", "role")["a"]) == (True, [other, "pickup"])


@pytest.mark.parametrize("generations", [1, 2])
def test_a_plan_as_the_stops_has_their_demands_and_not_its_own_loads(generations):
    stops = on_line(("home", 0, 0), ("a", 1, 2), ("b", 2, 3), fields="kg:int")
    for _ in range(generations + 1):
        plan = fleet(stops, CAPACITIES="kg=9", SPEED=60, SHIFT="08:00-18:00")
        stops = plan["OUTPUT_STOPS"]
    assert column(plan["OUTPUT"], "load") == [5]
    assert column(fleet(stops, CAPACITY=9, IGNORE="kg,load")["OUTPUT"], "load") == [2]


def test_a_leg_that_cannot_be_travelled_has_no_total():
    stops = on_line(("home", 0), ("a", 1), ("b", 2))
    costs = table("from:string to:string cost:int", ("home", "a", 1), ("a", "b", 1), ("b", "home", 1))
    result = check(stops, COSTS=costs, PLAN=edited(fleet(stops, COSTS=costs), b={"order": 0}))
    assert (result["VALID"], result["TOTAL"], column(result["OUTPUT"], "length")) == (False, None, [None])


def test_an_edit_that_cannot_be_meant_names_its_stop(job):
    assert '"a" the vehicle "Lorry"' in refusal(by=check, **job, PLAN=edited(fleet(**job), a={"vehicle_2": "Lorry"}))
    assert "feature " in refusal(by=check, **job, PLAN=edited(fleet(**job), a={"route": -1}))
    assert "has no field route" in refusal(by=check, **job, PLAN=layer("0 0"))


@pytest.mark.parametrize("extension", ["csv", "geojson", "xlsx"])
def test_the_command_line_checks_the_plugins_output(tmp_path, extension):
    sample, path = ROOT / "qgis_plugin" / "geotour" / "sample", str(tmp_path / f"plan.{extension}")
    stops, aircraft = str(sample / "airports.geojson"), str(sample / "aircraft.csv")
    plan = run("geotour:fleet", {"INPUT": stops, "FLEET": aircraft, "METHOD": 0, "OUTPUT_STOPS": path})
    command = [variable("GEOTOUR_COMMAND"), "check", stops, path, "--fleet", aircraft]
    said = subprocess.run(command, capture_output=True, text=True, check=False)
    assert said.returncode == 0, said.stderr
    assert said.stdout.startswith(f"{plan['TOTAL']:.3f}".rstrip("0"))
