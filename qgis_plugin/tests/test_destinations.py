"""Outputs that would fail or destroy data."""

import pytest
from helpers import Log, column, layer, matrix, refusal, run, tour
from qgis.core import QgsProcessingFeatureSourceDefinition, QgsVectorLayer

pytestmark = pytest.mark.usefixtures("project")


def three():
    return layer(("0 0", "a"), ("1 0", "b"), ("1 1", "c"), fields="id:string")


def table(file, name):
    return f"ogr:dbname='{file}' table=\"{name}\" (geom)"


def test_two_outputs_share_a_file_only_as_two_tables(tmp_path):
    file = tmp_path / "plan.gpkg"
    for routes, stops in (
        (str(file), f"{tmp_path}/./plan.gpkg"),
        (table(file, "routes"), str(file)),
        (table(file, "plan"), table(file, "Plan")),
    ):
        assert '"Routes" and "Stops in order" would overwrite' in refusal(three(), OUTPUT=routes, OUTPUT_STOPS=stops)
    assert not file.exists()
    result = tour(three(), OUTPUT=table(file, "routes"), OUTPUT_STOPS=table(file, "stops"))
    assert [len(column(result[name], "route")) for name in ("OUTPUT", "OUTPUT_STOPS")] == [1, 4]


def test_no_output_is_written_over_an_input(project, tmp_path):
    file = str(tmp_path / "data.gpkg")
    source = run("native:savefeatures", {"INPUT": three(), "OUTPUT": file, "LAYER_NAME": "towns"})["OUTPUT"]
    towns = project.addMapLayer(QgsVectorLayer(f"{file}|layername=towns"))
    for given in (file, source, towns, towns.id(), QgsProcessingFeatureSourceDefinition(towns.id())):
        assert '"Routes" would overwrite "Stops"' in refusal(given, OUTPUT=file)
    assert '"Stops in order" would overwrite "Stops"' in refusal(towns, OUTPUT_STOPS=table(file, "towns"))
    assert '"Distance matrix" would overwrite "Target points"' in refusal(three(), by=matrix, TARGET=towns, OUTPUT=file)
    tour(towns, OUTPUT=table(file, "routes"))
    assert column(f"{file}|layername=towns", "id") == ["a", "b", "c"]


def test_a_plan_may_replace_the_one_that_it_starts_from(tmp_path):
    file = str(tmp_path / "stops.geojson")
    first = tour(three(), OUTPUT_STOPS=file)
    assert tour(three(), INITIAL=file, OUTPUT_STOPS=file)["TOTAL"] == first["TOTAL"]


def test_a_missing_folder_is_refused_before_the_work(tmp_path):
    file, log = tmp_path / "absent" / "routes.gpkg", Log()
    for output in (str(file), table(file, "routes")):
        assert "no such folder" in refusal(three(), log, OUTPUT=output)
    assert not any(line.startswith("Read ") for line in log.infos)
