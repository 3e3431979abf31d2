"""What is handed out: legs, itineraries and the print layout."""

import pytest
from helpers import Log, column, layer, refusal, run, tour
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsLayoutExporter,
    QgsLayoutItemLabel,
    QgsLayoutItemMap,
    QgsLayoutItemScaleBar,
    QgsVectorLayer,
)

from geotour.actions import layout, plans

pytestmark = pytest.mark.usefixtures("project")

# A degree of the equator takes an hour, so a day has room for one stop, and for the way to the next.
DAYS = {
    "SPEED": 111.3195,
    "SERVICE": "3h",
    "SHIFT": "08:00-13:30",
    "DAYS": 3,
    "DEPOT": "home",
    "OPEN": True,
    "VEHICLES": 1,
}


def islands():
    rows = ("179 0", "home", "Base"), ("180 0", "a", "=1+1"), ("-179 0", "b", "<b>Isle</b>")
    return layer(*rows, fields="id:string name:string")


def test_legs_have_their_ends_times_and_lines():
    legs = run("geotour:fleet", {"INPUT": islands(), **DAYS, "OUTPUT_LEGS": "memory:"})["OUTPUT_LEGS"]
    assert list(zip(*(column(legs, name) for name in ("day", "order", "from_id", "to_id", "departure")))) == [
        (1, 1, "home", "a", "08:00:00"),
        (1, 2, "a", "b", "12:00:00"),
    ]
    assert column(legs, "minutes") == pytest.approx([60, 60], abs=0.01)
    assert [leg.geometry().length() for leg in legs.getFeatures()] == pytest.approx([1, 1])


def test_a_tour_has_its_names_in_both_itineraries(tmp_path):
    page, sheet = tmp_path / "crew.html", tmp_path / "crew.xlsx"
    tour(islands(), OUTPUT_HTML=str(page), OUTPUT_XLSX=str(sheet))
    assert "&lt;b&gt;Isle" in page.read_text(encoding="utf-8")
    assert sorted(column(QgsVectorLayer(str(sheet)), "name")) == ["<b>Isle</b>", "=1+1", "Base", "Base"]
    assert "has to end in .xlsx" in refusal(islands(), OUTPUT_XLSX=str(tmp_path / "crew.ods"))


def pages_of(made):
    atlas, pages = made.atlas(), []
    [view] = (item for item in made.items() if isinstance(item, QgsLayoutItemMap))
    [table] = made.multiFrames()
    atlas.beginRender()
    while atlas.next():
        labels = sorted(item.currentText() for item in made.items() if isinstance(item, QgsLayoutItemLabel))
        rows = [" ".join(str(cell) for cell in row if cell) for row in table.contents()]
        pages.append((labels, rows, round(view.extent().width() / 1e5)))
    atlas.endRender()
    return pages


def test_the_atlas_has_a_page_for_each_day_also_in_a_saved_project(project, tmp_path):
    import processing

    outputs = {name: str(tmp_path / f"{name}.gpkg") for name in ("OUTPUT", "OUTPUT_STOPS", "OUTPUT_LEGS")}
    processing.runAndLoadResults(
        "geotour:fleet", {"INPUT": islands(), **DAYS, "FIRST_DAY": "2026-04-02", **outputs}, Log()
    )
    stops = plans.current(project, None)
    assert [layout.create(stops, plans.lines_of(stops), "Plan").name() for _ in range(2)] == ["Plan", "Plan (2)"]
    assert project.write(str(tmp_path / "plan.qgs"))
    assert project.read(str(tmp_path / "plan.qgs"))
    made = project.layoutManager().layoutByName("Plan")
    first = ["home Base Start 08:00", "1 a =1+1 Visit 111.3 09:00 12:00", "b <b>Isle</b> Night 111.3 13:00"]
    second = ["b <b>Isle</b> Start 08:00", "2 b <b>Isle</b> Visit 08:00 11:00"]
    assert pages_of(made) == [  # The map is 300 km wide, though the day crosses 180°.
        (["1 stop, 222.6 km", "Route 1, day 1, 2026-04-02"], first, 3),
        (["1 stop, 0.0 km", "Route 1, day 2, 2026-04-03"], second, 3),
    ]
    settings = QgsLayoutExporter.PdfExportSettings()
    assert QgsLayoutExporter.exportToPdf(made.atlas(), str(tmp_path / "plan.pdf"), settings) == (0, "")


def layout_of(project, stops, **parameters):
    import processing

    outputs = dict.fromkeys(("OUTPUT", "OUTPUT_STOPS", "OUTPUT_LEGS"), "memory:")
    processing.runAndLoadResults("geotour:fleet", {"INPUT": stops, **outputs, **parameters}, Log())
    plan = plans.current(project, None)
    return layout.create(plan, plans.lines_of(plan), "Plan")


@pytest.mark.parametrize("first_day", [None, "2026-04-02"])
def test_the_table_has_whole_names_and_marks_times_past_midnight(project, first_day):
    stops, name = islands(), "Stores of the Harbour Board, Example Street 123, Gate 7"
    stops.dataProvider().changeAttributeValues({2: {1: name}})
    made = layout_of(project, stops, **{**DAYS, "SHIFT": "22:00-03:30"}, FIRST_DAY=first_day)
    first, second = ([" ".join(row.split()) for row in rows] for _, rows, _ in pages_of(made))
    assert first[1:] == [f"1 a {name} Visit 111.3 23:00 02:00+1", "b <b>Isle</b> Night 111.3 03:00+1"]
    assert second == ["b <b>Isle</b> Start 22:00", "2 b <b>Isle</b> Visit 22:00 01:00+1"]


@pytest.mark.parametrize(("ends", "names"), [({}, ["home"]), ({"END": "b"}, ["b", "home"])])
def test_the_map_names_each_depot_once(project, tmp_path, ends, names):
    made = layout_of(project, islands(), DEPOT="home", VEHICLES=1, **ends)
    [view] = (item for item in made.items() if isinstance(item, QgsLayoutItemMap))
    assert made.atlas().beginRender()
    assert made.atlas().first()
    exporter = QgsLayoutExporter(made)
    assert exporter.exportToPdf(str(tmp_path / "page.pdf"), QgsLayoutExporter.PdfExportSettings()) == 0
    labels = exporter.labelingResults()[view.uuid()].allLabels()
    assert sorted(label.labelText for label in labels if label.labelText.isalpha()) == names


def test_the_table_names_each_kind_of_load_in_full(project):
    stops = layer(("0 0", 0, 0), ("1 0", 2, 3), fields="kg:int passengers:int")
    [table] = layout_of(project, stops, CAPACITIES="kg=9,passengers=9").multiFrames()
    assert [its.heading() for its in table.columns()][-2:] == ["Aboard kg", "Aboard passengers"]


@pytest.mark.parametrize(
    ("crs", "ellipsoid", "has_bar"),
    [("EPSG:4326", "EPSG:7030", True), ("EPSG:25833", "NONE", True), ("EPSG:3857", "NONE", False)],
)
def test_the_scale_bar_is_true_or_absent(project, crs, ellipsoid, has_bar):
    project.setCrs(QgsCoordinateReferenceSystem(crs))
    project.setEllipsoid(ellipsoid)
    made = layout_of(project, layer("15 60", "16 60"), UNIT=2)
    bars = [item for item in made.items() if isinstance(item, QgsLayoutItemScaleBar)]
    assert len(bars) == has_bar
    assert made.atlas().beginRender()
    assert made.atlas().first()
    for bar in bars:  # The leg is 30.1 nm long, and the map, 182 mm wide, is 30% wider.
        assert bar.unitLabel() == "nm"
        millimetres = bar.unitsPerSegment() * bar.numberOfSegments() * 182 / (30.1 * 1.3)
        assert millimetres < bar.rect().width() < millimetres + 12
