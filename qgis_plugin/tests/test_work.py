"""Shipments, days and changed plans."""

import pytest
from helpers import ROOT, Log, airports, column, layer, run
from qgis.core import QgsExpression, QgsExpressionContext, QgsExpressionContextUtils, QgsRenderContext, QgsVectorLayer

pytestmark = pytest.mark.usefixtures("application")
SAMPLES = ROOT / "testdata"


def fleet(stops, log=None, **parameters):
    outputs = {"OUTPUT": "memory:", "OUTPUT_STOPS": "memory:", "OUTPUT_UNSERVED": "memory:"}
    return run("geotour:fleet", {"INPUT": stops, "ITERATIONS": 2000, **outputs, **parameters}, log)


def islands():
    uri = f"{(SAMPLES / 'islands.csv').as_uri()}?xField=lon&yField=lat&crs=EPSG:4326"
    return QgsVectorLayer(uri, "islands", "delimitedtext")


def test_eight_shipments_are_carried_among_the_islands():
    job = {"FLEET": str(SAMPLES / "aircraft.csv"), "SHIPMENTS": str(SAMPLES / "shipments.csv"), "SHIFT": "08:00-18:00"}
    plan = fleet(islands(), **job)
    visits = list(zip(*(column(plan["OUTPUT_STOPS"], name) for name in ("vehicle", "role", "runway_m", "aboard"))))
    assert plan["UNSERVED"] == 0
    assert [role for _, role, _, _ in visits].count("pickup") == 8
    assert all(aboard <= 700 if vehicle == "Islander" else runway >= 1300 for vehicle, _, runway, aboard in visits)
    log = Log()
    again = fleet(islands(), log, INITIAL=plan["OUTPUT_STOPS"], KEEP=True, **job)
    assert column(again["OUTPUT_STOPS"], "shipment") == column(plan["OUTPUT_STOPS"], "shipment")
    assert "Routes that are as they were: 1, 2." in log.infos


def test_shipments_may_be_lines_and_one_that_is_unserved_lies_at_its_pickup():
    rows = ("LineString (0 0, 1 1)", "light", "KOI", "LSI", 1), ("LineString (0 0, 1 1)", "heavy", "WIC", "KOI", 9)
    shipments = layer(*rows, fields="id:string from:string to:string demand:int", shape="LineString")
    left = fleet(islands(), SHIPMENTS=shipments, CAPACITY=5)["OUTPUT_UNSERVED"]
    assert (column(left, "shipment"), column(left, "id")) == (["heavy"], ["WIC"])


def test_pauses_have_marks_and_no_numbers(project):
    import processing

    days = {"SPEED": 240, "SERVICE": "90", "SHIFT": "08:00-16:00", "DAYS": 4, "OVERNIGHT": 1, "VEHICLES": 1}
    given = {"INPUT": islands(), "BREAK": "30min in 11:00-14:00", "OUTPUT_STOPS": "memory:", **days}
    plan = processing.runAndLoadResults("geotour:fleet", given)
    stops = project.mapLayer(plan["OUTPUT_STOPS"])
    assert {"reload", "break", "rest"} < set(column(stops, "role"))
    context = QgsRenderContext()
    context.setExpressionContext(QgsExpressionContext(QgsExpressionContextUtils.globalProjectLayerScopes(stops)))
    renderer, label = stops.renderer(), QgsExpression(stops.labeling().settings().fieldName)
    renderer.startRender(context, stops.fields())
    for feature in stops.getFeatures():
        context.expressionContext().setFeature(feature)
        assert renderer.symbolForFeature(feature, context) is not None
        assert bool(label.evaluate(context.expressionContext())) == (feature["role"] == "stop")
    renderer.stopRender(context)
    assert fleet(islands(), INITIAL=stops, KEEP=True, BREAK="30min in 11:00-14:00", **days)["TOTAL"] <= plan["TOTAL"]


def test_a_late_stop_goes_in_and_a_cancelled_one_out():
    stops, log = airports(), Log()
    stops.setSubsetString("id <> 'EDDK'")
    before = fleet(stops, MAX_STOPS=12)["OUTPUT_STOPS"]
    stops.setSubsetString("id <> 'EDDE'")
    fleet(stops, log, MAX_STOPS=12, INITIAL=before, KEEP=True)
    assert any('gains "EDDK"' in line for line in log.infos)
    assert any('taken out: "EDDE"' in line for line in log.warnings)
