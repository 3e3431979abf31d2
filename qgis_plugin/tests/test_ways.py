"""A script, the toolbox's dialog, the batch dialog and the modeller give the same outputs."""

import pytest
from helpers import NAUTICAL_MILES, airports, content, run
from qgis.core import (
    QgsApplication,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingParameterFeatureSource,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QEventLoop
from qgis.PyQt.QtWidgets import QMessageBox

Source = QgsProcessingModelChildParameterSource

# For each algorithm, the output to keep and two runs. The second has none of the first's settings, and must not
# inherit them. All other outputs are skipped.
SHORT = {"MAX_STOPS": 9, "ITERATIONS": 200, "DEPOT": "EDDM", "UNIT": NAUTICAL_MILES}
RUNS = {
    "tour": ("OUTPUT_STOPS", [{**SHORT, "SEED": 0}, {}]),
    "fleet": ("OUTPUT", [{**SHORT, "SPEED": 120.5, "SHIFT": "08:00-18:00"}, {"ITERATIONS": 200}]),
    "matrix": ("OUTPUT", [{"NEAREST_POINTS": 2, "WITHIN": 50.5, "UNIT": NAUTICAL_MILES}, {"MATRIX_TYPE": 2}]),
    "compare": ("OUTPUT_CPU", [{**SHORT, "BACKENDS": [0]}, {"METHOD": 0}]),
}


def by_script(algorithm, runs):
    for parameters in runs:
        run(algorithm.id(), parameters)


def by_toolbox(algorithm, runs):
    from processing.gui.AlgorithmDialog import AlgorithmDialog

    skipped = {output.name(): None for output in algorithm.destinationParameterDefinitions()}
    for parameters in runs:
        dialog = AlgorithmDialog(algorithm.create())
        dialog.setParameters({**skipped, **parameters})
        press_run(dialog)


def by_batch(algorithm, runs):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    dialog = BatchAlgorithmDialog(algorithm.create())
    panel = dialog.mainWidget()
    panel.checkLoadLayersOnCompletion.setChecked(False)
    panel.addRow(len(runs) - 1)
    for row, parameters in enumerate(runs):
        for name, value in parameters.items():
            at = panel.parameter_to_column[name]
            if algorithm.parameterDefinition(name).isDestination():
                panel.tblParameters.cellWidget(row + 1, at).setValue(value)
            else:
                panel.wrappers[row][at].setParameterValue(value, panel.processing_context)
    press_run(dialog)


def press_run(dialog):
    def is_busy():  # a dialog that is not shown may delete itself when it is done
        return not sip.isdeleted(dialog) and not dialog.runButton().isEnabled()

    dialog.runButton().click()
    while is_busy() or QgsApplication.taskManager().countActiveTasks():
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    if not sip.isdeleted(dialog):
        discard(dialog)


def discard(dialog):
    dialog.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def by_model(algorithm, runs):
    from processing.modeler.ModelerParametersDialog import ModelerParametersDialog

    model, given = QgsProcessingModelAlgorithm("model"), {"INPUT": runs[0]["INPUT"]}
    model.addModelParameter(QgsProcessingParameterFeatureSource("INPUT"), QgsProcessingModelParameter("INPUT"))
    for number, parameters in enumerate(runs):
        child = QgsProcessingModelChildAlgorithm(algorithm.id())
        child.setChildId(f"step{number}")
        for name, value in parameters.items():
            if algorithm.parameterDefinition(name).isDestination():
                output = QgsProcessingModelOutput(f"result{number}")
                output.setChildOutputName(name)
                child.setModelOutputs({output.name(): output})
                given[f"step{number}:result{number}"] = given[f"result{number}"] = value  # its names in 3.22 and 3.44
            else:
                source = Source.fromModelParameter(name) if name == "INPUT" else Source.fromStaticValue(value)
                child.addParameterSources(name, [source])
        model.addChildAlgorithm(child)
        dialog = ModelerParametersDialog(algorithm, model, child.childId())  # which fills in all other parameters
        model.setChildAlgorithm(dialog.createAlgorithm())
        discard(dialog)
    model.updateDestinationParameters()
    run(model, given)


@pytest.mark.parametrize("name", RUNS)
def test_every_way_to_run_gives_the_same_outputs(application, project, tmp_path, monkeypatch, name):
    complaints = []
    monkeypatch.setattr(QMessageBox, "warning", lambda *words: complaints.append(words))
    algorithm, (output, settings) = application.processingRegistry().algorithmById(f"geotour:{name}"), RUNS[name]
    stops = project.addMapLayer(airports()).id()

    def outputs(way, chosen):
        paths = [str(tmp_path / f"{way.__name__}{number}.geojson") for number in range(len(chosen))]
        way(algorithm, [{"INPUT": stops, output: path, **given} for path, given in zip(paths, chosen)])
        assert not complaints
        return [content(path) for path in paths]

    expected = outputs(by_script, settings[::-1])[::-1]
    assert expected[0] != expected[1]
    assert all(rows for _, rows in expected)
    for way in (by_toolbox, by_batch, by_model):
        assert outputs(way, settings) == expected, way.__name__
