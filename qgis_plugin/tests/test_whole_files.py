"""An output is whole or the run fails, and text in it stays text."""

import csv
import resource
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import SAVINGS, Log, airports, column, content, layer, matrix, refusal, run, tour
from qgis.core import QgsProcessingException, QgsVectorLayer

pytestmark = pytest.mark.usefixtures("project")


@contextmanager
def room_for(size):
    """Refuse to let any file grow past a size, as a full disk does. Python ignores the signal."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def few():
    return layer(("0 0", "a"), ("1 0", "b"), fields="id:string")


def many():
    return layer(*((f"{at % 30} {at // 30}", f"{at:0200}") for at in range(600)), fields="id:string")


def write_stops(stops, place, **parameters):
    return run("geotour:tour", {"INPUT": stops, "METHOD": SAVINGS, "OUTPUT_STOPS": str(place), **parameters})


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "shp", "csv", "xlsx", "gml", "kml"])
def test_a_full_disk_fails_the_run_by_name_and_leaves_the_older_files(tmp_path, extension):
    path, routes, stops = tmp_path / f"out.{extension}", str(tmp_path / "routes.csv"), many()
    write_stops(stops, path)
    whole = max(map(len, files(tmp_path).values()))
    write_stops(few(), path, OUTPUT=routes)
    older = files(tmp_path)
    for size in (whole // 2, whole - 100):
        with pytest.raises(QgsProcessingException) as caught, room_for(size):
            write_stops(stops, path, OUTPUT=routes)
        assert str(caught.value).startswith('"Stops in order": ')
        assert str(path) in str(caught.value)
        assert files(tmp_path) == older


def test_a_table_is_replaced_whole_or_not_at_all(tmp_path):
    path, stops = tmp_path / "data.gpkg", many()
    place = f"ogr:dbname='{path}' table=\"Plan\" (geom)"
    run("native:savefeatures", {"INPUT": stops, "OUTPUT": str(path), "LAYER_NAME": "towns"})
    written = write_stops(few(), place)["OUTPUT_STOPS"]
    assert written == f"{path}|layername=Plan"
    size = path.stat().st_size + 50_000
    with pytest.raises(QgsProcessingException, match=r'"Stops in order": cannot write .*data'), room_for(size):
        write_stops(stops, place)
    assert (column(written, "id"), QgsVectorLayer(written).featureCount()) == (["a", "b", "a"], 3)
    write_stops(stops, place)
    assert (len(column(written, "id")), len(column(f"{path}|layername=towns", "id"))) == (601, 600)


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "shp", "gpx"])
def test_a_cancel_while_writing_leaves_the_older_files(tmp_path, extension):
    outputs = {"OUTPUT": str(tmp_path / f"routes.{extension}"), "OUTPUT_STOPS": str(tmp_path / "stops.gpkg")}
    tour(few(), **outputs)
    older, log = files(tmp_path), Log()
    log.progressChanged.connect(lambda percent: percent > 90 and log.cancel())
    assert refusal(airports(), log, METHOD=SAVINGS, **outputs) == "Cancelled while writing; nothing was written."
    assert files(tmp_path) == older


def test_a_cancelled_matrix_leaves_the_older_file(tmp_path):
    path = matrix(few(), OUTPUT=str(tmp_path / "matrix.gpkg"))
    older, log = content(path), Log()
    log.progressChanged.connect(lambda percent: percent > 50 and log.cancel())
    assert "nothing was written" in refusal(airports(), log, by=matrix, OUTPUT=path)
    assert content(path) == older


def test_a_new_file_keeps_permissions_and_links_but_no_stale_index(tmp_path):
    path, link = tmp_path / "stops.shp", tmp_path / "link.shp"
    write_stops(few(), path)
    assert QgsVectorLayer(str(path)).dataProvider().createSpatialIndex()
    path.chmod(0o640)
    link.symlink_to(path)
    assert write_stops(airports(), link)["OUTPUT_STOPS"] == str(link)
    assert (len(column(str(path), "id")), path.stat().st_mode & 0o777, link.is_symlink()) == (74, 0o640, True)
    assert not path.with_suffix(".qix").exists()
    path.chmod(0o440)
    assert "read-only" in refusal(few(), OUTPUT=str(path))


def test_a_name_without_an_extension_gets_the_usual_one(tmp_path):
    assert column(write_stops(few(), tmp_path / "stops")["OUTPUT_STOPS"], "id") == ["a", "b", "a"]
    assert [path.name for path in tmp_path.iterdir()] == ["stops.gpkg"]


def formulas():
    names = ("=1+1", "@SUM(A1)", "-5", " +A1", "of:=1+1")
    stops = layer(*((f"{at} 0", name, "") for at, name in enumerate(names)), fields="id:string other:string")
    assert stops.dataProvider().renameAttributes({1: "=2+2"})
    stops.updateFields()
    return stops


def test_formulas_stay_text_in_csv_and_the_file_can_be_the_start(tmp_path):
    path = tmp_path / "stops.csv"
    total = write_stops(formulas(), path)["TOTAL"]
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    assert header[:2] == ["id", "'=2+2"]
    assert {row[0] for row in rows} == {"'=1+1", "'@SUM(A1)", "-5", "' +A1", "of:=1+1"}
    start = layer(
        *((None, *row) for row in rows), fields=" ".join(f"{name.replace('=', '')}:string" for name in header)
    )
    assert tour(formulas(), INITIAL=start)["TOTAL"] <= total


@pytest.mark.parametrize(
    ("extension", "part", "mark"), [("xlsx", "xl/worksheets/sheet1.xml", b"<f>"), ("ods", "content.xml", b":formula=")]
)
def test_formulas_stay_text_in_spreadsheets(tmp_path, extension, part, mark):
    path = Path(write_stops(formulas(), tmp_path / f"stops.{extension}")["OUTPUT_STOPS"])
    with zipfile.ZipFile(path) as book:
        assert mark not in book.read(part)
    assert "=1+1" in column(str(path), "id")
