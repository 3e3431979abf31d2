"""geotour:matrix, also beside qgis:distancematrix."""

from functools import partial

import helpers
import pytest
from helpers import (
    EDDF,
    EDDM,
    KM,
    LONG,
    NAUTICAL_MILES,
    PLANE,
    SQUARE,
    SUMMARY,
    Log,
    airports,
    column,
    distances,
    layer,
    matrix,
    reprojected,
    run,
    shapes,
)
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate

pytestmark = pytest.mark.usefixtures("project")
refusal = partial(helpers.refusal, by=matrix)


def named(*ids):
    return layer(*((f"{k % 100} {k // 100 / 20}", name) for k, name in enumerate(ids)), fields="id:string")


@pytest.mark.parametrize("form", [LONG, SQUARE, SUMMARY])
@pytest.mark.parametrize("apart", [False, True])
def test_it_gives_what_qgis_gives(form, apart):
    import processing

    points = layer((EDDF, 7, "f"), (EDDM, 8, "m"), ("9 53", 9, "h"), fields="n:integer code:string(4)")
    targets = reprojected(layer(("7 50", "k"), ("13 52", "b"), fields="code:string"), "EPSG:3857") if apart else points
    given = {"INPUT": points, "INPUT_FIELD": "n", "TARGET": targets, "TARGET_FIELD": "code", "MATRIX_TYPE": form}
    context = QgsProcessingContext()
    context.setEllipsoid("EPSG:7030")
    theirs = processing.run("qgis:distancematrix", {**given, "OUTPUT": "memory:"}, context=context)["OUTPUT"]
    ours = matrix(points, **given)
    assert {f.name(): f.type() for f in ours.fields()} == {f.name(): f.type() for f in theirs.fields()}
    assert (ours.wkbType(), ours.crs(), ours.featureCount()) == (theirs.wkbType(), theirs.crs(), theirs.featureCount())
    keys = ours.fields().names()[: 2 if form == LONG else 1]
    mine, other = (sorted(made.getFeatures(), key=lambda f: [f[key] for key in keys]) for made in (ours, theirs))
    for one, two in zip(mine, other):
        for name in ours.fields().names():
            assert one[name] == (two[name] if name in keys else pytest.approx(two[name], abs=0.01))
        assert one.geometry().hausdorffDistance(two.geometry()) < 1e-9


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:25832"])
def test_metres_in_any_crs(crs, project):
    project.setEllipsoid("NONE")
    points, log = reprojected(layer(EDDF), crs), Log()
    output = matrix(points, log, TARGET=reprojected(layer(EDDM), "EPSG:3035"))
    assert column(output, "Distance") == pytest.approx([299_904.27], abs=0.01)
    assert output.crs() == points.crs()
    assert "in m along geodesics (wgs84)" in "".join(log.infos)


def test_the_unit_holds_for_the_cut_off_too():
    points = layer(EDDF, EDDM)
    assert column(matrix(points, UNIT=NAUTICAL_MILES, WITHIN=162), "Distance") == pytest.approx([161.935] * 2, abs=1e-3)
    assert matrix(points, UNIT=KM, WITHIN=299).featureCount() == 0
    assert column(matrix(points, UNIT=KM, WITHIN=299, MATRIX_TYPE=SUMMARY), "MEAN") == [None, None]


def test_distances_and_neighbours_hold_across_180_degrees():
    assert column(matrix(layer("0 0", "180 0")), "Distance") == pytest.approx([20_003_931.46] * 2, abs=0.01)
    across = matrix(layer("179.9 0"), TARGET=layer("170 0", "-179.9 0"), NEAREST_POINTS=1)
    assert distances(across) == {(1, 2): pytest.approx(22_263.9, abs=0.05)}


def test_bad_points_are_refused_and_absent_ones_are_null():
    assert "no coordinate reference system" in refusal(layer(EDDF), TARGET=layer(EDDM, crs=""))
    assert column(matrix(layer("0 0", "3 4", crs=""), METRIC=PLANE), "Distance") == [5, 5]
    assert "targets: feature 1" in refusal(layer(EDDF), TARGET=layer("30 120"))
    assert "swapped" in refusal(layer("30 120"))
    assert '"Target points" has no targets' in refusal(layer(EDDF), TARGET=layer())
    assert "no field nope" in refusal(named("a"), INPUT_FIELD="nope")
    log = Log()
    assert column(matrix(layer("PointZ (1 2 3)", None, shape="PointZ"), log), "Distance") == [None, None]
    assert "without a position" in log.warnings[0]


def test_a_selection_given_twice_is_one_set_of_points(project):
    points = project.addMapLayer(named("a", "b", "c"))
    points.selectByIds([1, 3])
    given, again = (QgsProcessingFeatureSourceDefinition(points.id(), True) for _ in range(2))
    assert set(distances(matrix(given, TARGET=again))) == {("a", "c"), ("c", "a")}


@pytest.mark.parametrize("form", [LONG, SQUARE, SUMMARY])
@pytest.mark.parametrize("name", ["m.csv", "m.gpkg", "m.shp"])
def test_files_hold_what_a_temporary_layer_holds(form, name, tmp_path):
    points, given = named("007", "2", "Zürich"), {"MATRIX_TYPE": form, "NEAREST_POINTS": 1}
    expected = matrix(points, **given)
    path = matrix(points, OUTPUT=str(tmp_path / name), **given)
    for field in expected.fields():
        values = column(path, field.name())
        if field.isNumeric():
            values = [None if value in (None, "") else pytest.approx(float(value), abs=1e-3) for value in values]
        assert values == column(expected, field.name())


@pytest.mark.parametrize("form", [LONG, SQUARE, SUMMARY])
def test_blocks_of_several_rows_match_the_csv_file(form, tmp_path):
    made, path = (matrix(airports(), MATRIX_TYPE=form, OUTPUT=to) for to in ("memory:", str(tmp_path / "m.csv")))
    first, *_, last = made.fields().names()
    assert column(path, first) == column(made, first)
    assert [float(value) for value in column(path, last)] == pytest.approx(column(made, last), abs=1e-3)


@pytest.mark.parametrize("name", ["", "m.csv", "m.gpkg"])
def test_awkward_ids_come_out_as_they_went_in(name, tmp_path):
    ids, output = ["00A", "1E2", "007", "NA", "Zürich 東京", 'a, "b"'], str(tmp_path / name) if name else "memory:"
    assert column(matrix(named(*ids), NEAREST_POINTS=1, OUTPUT=output), "InputID") == ids


def test_dates_serve_as_ids(tmp_path):
    points = layer((EDDF, QDate(2024, 2, 29)), (EDDM, QDate(2024, 3, 1)), fields="id:date")
    assert column(matrix(points, OUTPUT=str(tmp_path / "m.csv")), "InputID") == ["2024-02-29", "2024-03-01"]


def test_a_csv_file_is_loaded(project, tmp_path):
    import processing

    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "m.csv"), project)
    processing.runAndLoadResults("geotour:matrix", {"INPUT": named("a", "b"), "OUTPUT": output})
    assert [loaded.featureCount() for loaded in project.mapLayers().values()] == [2]


@pytest.mark.parametrize("name", ["m.gpkg", "m.shp"])
def test_too_many_columns_are_refused(name, tmp_path):
    message = refusal(
        layer(EDDF), TARGET=named(*map(str, range(2100))), MATRIX_TYPE=SQUARE, OUTPUT=str(tmp_path / name)
    )
    assert "2,100" in message
    assert "long form, or write a .csv" in message
    assert not list(tmp_path.iterdir())


def test_the_widest_geopackage_works(tmp_path):
    targets = named(*map(str, range(1997)))
    path = matrix(layer(EDDF), TARGET=targets, MATRIX_TYPE=SQUARE, OUTPUT=str(tmp_path / "m.gpkg"))
    assert QgsVectorLayer(path).fields().count() == 1999
    assert column(path, "1996")[0] > 0


def test_columns_are_never_merged(tmp_path):
    assert '"a" is blank or repeats' in refusal(named("a", "a"), MATRIX_TYPE=SQUARE)
    assert "share their id" in refusal(named("a", "a"), OUTPUT=str(tmp_path / "m.csv"))
    for name, ids in {"m.shp": ("Frankfurt Main", "Frankfurt Mitte"), "m.gpkg": ("a", "FID")}.items():
        assert "apart" in refusal(named(*ids), MATRIX_TYPE=SQUARE, OUTPUT=str(tmp_path / name))
    log = Log()
    assert matrix(named("a", "a"), log).featureCount() == 2
    assert "repeat" in log.warnings[0]


def test_cancel_keeps_an_older_csv_file(tmp_path):
    path, log = tmp_path / "m.csv", Log()
    path.write_text("older")
    log.progressChanged.connect(lambda done: done > 20 and log.cancel())
    assert "nothing was written" in refusal(airports("airports.csv"), log, OUTPUT=str(path))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("form", [LONG, SQUARE, SUMMARY])
def test_lines_are_split_at_180_degrees_and_ranked_in_any_form(form):
    points = layer(("179 0", 7), ("-178 0", 8), ("178 0", 9), (None, 10), fields="id:int")
    given = {"INPUT": points, "MATRIX_TYPE": form, "UNIT": KM, "OUTPUT": "memory:", "OUTPUT_LINES": "memory:"}
    lines = run("geotour:matrix", given)["OUTPUT_LINES"]
    assert lines.fields().names() == ["InputID", "TargetID", "Distance", "rank", "unit"]
    found = list(zip(column(lines, "TargetID"), column(lines, "rank"), column(lines, "unit"), shapes(lines)))[:3]
    assert [row[:3] for row in found] == [(8, 2, "km"), (9, 1, "km"), (10, None, "km")]
    assert [(len(line.asGeometryCollection()), max(line.length(), 0)) for *_, line in found] == [(2, 3), (1, 1), (0, 0)]
