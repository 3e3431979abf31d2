"""How results load."""

import pytest
from helpers import SAVINGS, Impatient, Log, airports, column, layer, run
from qgis.core import (
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QSize

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def load(project, tmp_path):
    def loaded(stops, extension="", algorithm="tour", **parameters):
        """Return the layers of the run's group, from the top."""
        import processing

        # Processing loads these in the order of their names.
        files = {"OUTPUT": tmp_path / f"b{extension}", "OUTPUT_STOPS": tmp_path / f"a{extension}"}
        outputs = {name: str(file) if extension else "memory:" for name, file in files.items()}
        given = {"INPUT": stops, "METHOD": SAVINGS, **outputs, **parameters}
        processing.runAndLoadResults(f"geotour:{algorithm}", given, feedback=Log())
        [group] = project.layerTreeRoot().children()
        return [node.layer() for node in group.children()]

    return loaded


def legend(loaded):
    return [item.label() for item in loaded.renderer().legendSymbolItems()]


def drawn_labels(loaded, extent):
    settings = QgsMapSettings()
    settings.setLayers([loaded])
    settings.setDestinationCrs(loaded.crs())
    settings.setExtent(extent)
    settings.setOutputSize(QSize(400, 400))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return sorted(label.labelText for label in job.takeLabelingResults().labelsWithinRect(extent))


def has_arrows(loaded):
    return all(
        item.symbol()[1].subSymbol()[0].layerType() == "MarkerLine" for item in loaded.renderer().legendSymbolItems()
    )


@pytest.mark.parametrize("extension", ["", ".gpkg", ".shp"])
@pytest.mark.parametrize("algorithm", ["tour", "fleet"])
def test_stops_are_numbered_above_their_routes_though_our_fields_are_renamed(load, algorithm, extension):
    places = ("0 0", "1 0", "1 1", "-1 0", None)
    own = layer(*((place, "x", "x", "x") for place in places), fields="route:string ORDER:string role:string")
    stops, routes = load(own, extension, algorithm, MAX_STOPS=2)
    assert legend(stops) == ["Depot", "Unserved", "Stop"]
    assert sorted(label[9:] for label in legend(routes)) == ["1 stop, 222.6 km", "2 stops, 378.8 km"]
    assert has_arrows(routes)
    assert drawn_labels(stops, routes.extent().buffered(1)) == ["1", "1", "2"]


@pytest.mark.parametrize(
    ("parameters", "marks"),
    [
        ({}, ["Depot"]),
        ({"DEPOT_POINT": "3,3", "OPEN": True}, ["Start or end"]),
        ({"OPEN": True}, []),
        ({"LEG_RANGE": 120}, ["Depot", "Landing to refuel"]),
    ],
)
def test_the_legend_has_only_the_marks_that_occur(load, parameters, marks):
    stops, _ = load(layer("0 0", "1 0", "2 0"), **parameters)
    assert legend(stops) == [*marks, "Stop"]


def test_a_label_has_the_order_the_id_and_the_time(load):
    stops, routes = load(layer(("0 0", "A"), ("1 0", "B"), fields="id:string"), "", "fleet", SPEED=100, SHIFT="09:00")
    assert drawn_labels(stops, routes.extent().buffered(1)) == ["1 B 10:06"]


def test_the_name_of_the_group_tells_of_unserved_stops(project, load):
    load(layer("0 0", "1 0", "9 0", None), MAX_LENGTH=300)
    assert project.layerTreeRoot().children()[0].name() == "geotour: 222.6 km, 2 of 3 stops unserved"


def test_a_geopackage_keeps_the_latest_style_of_each_table(tmp_path):
    file = tmp_path / "plan.gpkg"
    outputs = {name: f"ogr:dbname='{file}' table=\"{name}\" (geom)" for name in ("OUTPUT", "OUTPUT_STOPS")}
    for most in (2, 1):
        run("geotour:tour", {"INPUT": layer("0 0", "1 0", "0 1"), "MAX_STOPS": most, **outputs})
    routes, stops = (QgsVectorLayer(f"{file}|layername={name}") for name in outputs)
    assert (len(legend(routes)), legend(stops), routes.listStylesInDatabase()[0]) == (2, ["Depot", "Stop"], 1)
    assert drawn_labels(stops, routes.extent().buffered(1)) == ["1", "1"]


def test_a_crowd_of_stops_is_numbered_only_in_a_close_view(load):
    stops, routes = load(airports("airports.csv"))
    assert drawn_labels(stops, routes.extent()) == []
    assert len(drawn_labels(stops, airports().extent().scaled(0.5))) > 5


@pytest.mark.parametrize("extension", [".gpx", ".kml"])
def test_an_export_loads_with_arrows(load, extension):
    stops, routes = load(layer("0 0", "1 0", "1 1"), extension)
    assert (stops.featureCount(), routes.featureCount()) == (3, 1)
    assert has_arrows(routes)


def test_a_table_without_geometry_loads_too(load):
    assert [loaded.featureCount() for loaded in load(layer("0 0", "1 0"), ".csv")] == [3, 1]


@pytest.mark.parametrize("extension", [".gpkg", ".shp"])
def test_a_second_run_into_loaded_files_takes_the_place_of_the_first(load, extension):
    places = layer("0 0", "1 0", "1 1", "-1 0")
    load(places, extension)
    stops, routes = load(places, extension, "fleet", MAX_STOPS=1, DEPOT_POINT="9,9")
    assert (stops.featureCount(), routes.featureCount(), routes.extent().xMaximum()) == (12, 4, 9)
    assert sorted(column(routes, "vehicle")) == ["1", "2", "3", "4"]
    assert drawn_labels(stops, routes.extent().buffered(1)) == ["1"] * 4


def test_a_plan_loads_into_the_results_group_of_the_settings(project):
    import processing
    from processing.core.ProcessingConfig import ProcessingConfig

    ProcessingConfig.setSettingValue("RESULTS_GROUP_NAME", "Results")
    try:
        processing.runAndLoadResults("geotour:tour", {"INPUT": layer("0 0", "1 0"), "OUTPUT": "memory:"}, Log())
    finally:
        ProcessingConfig.setSettingValue("RESULTS_GROUP_NAME", "")
    [results] = project.layerTreeRoot().children()
    assert (results.name(), [node.name() for node in results.children()]) == ("Results", ["geotour: 222.6 km"])


def test_a_cancelled_run_into_loaded_files_says_so_in_their_names(application, project, load, tmp_path):
    _, routes = load(layer("0 0", "1 0"), ".gpkg")
    sink = QgsProcessingOutputLayerDefinition(str(tmp_path / "b.gpkg"), project)
    parameters = {"INPUT": airports(), "MAX_STOPS": 9, "SECONDS": 60, "OUTPUT": sink}
    context, log, loop = QgsProcessingContext(), Impatient(), QEventLoop()
    context.setProject(project)
    task = QgsProcessingAlgRunnerTask(
        application.processingRegistry().algorithmById("geotour:tour"), parameters, context, log
    )
    task.executed.connect(loop.quit)
    application.taskManager().addTask(task)
    loop.exec()
    assert routes.name().endswith(" (partial)")
    assert len(legend(routes)) == routes.featureCount() > 1
