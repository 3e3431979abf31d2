"""What test_window.py has QGIS do in its own window. It writes down what it sees."""

import faulthandler
import json
import os
import sys
import traceback
import warnings
from pathlib import Path

import processing
import pyplugin_installer
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QApplication, QDialogButtonBox, QMenu, QPushButton
from qgis.utils import iface

folder, project, seen = Path(os.environ["GEOTOUR_TEST_FOLDER"]), QgsProject.instance(), {}


def menu(text):
    menus = iface.pluginMenu().findChildren(QMenu)
    [entry] = [action for menu in menus for action in menu.actions() if action.text() == text]
    return entry


def press_run(dialog):
    """Run a dialog as it is, and return the layers that it loads."""
    loop = QEventLoop()
    dialog.algorithmFinished.connect(loop.quit)
    dialog.show()
    QTimer.singleShot(0, dialog.runButton().click)
    loop.exec()
    dialog.close()
    group = project.layerTreeRoot().children()[0]
    return [group.name(), *([node.name(), node.layer().featureCount()] for node in group.findLayers())]


def press_help(dialog):
    """Return the page that a dialog's Help button opens."""
    dialog.buttonBox().button(QDialogButtonBox.StandardButton.Help).click()
    pages = iface.mainWindow().findChild(sys.modules["geotour.dialogs.manual"].Pages)
    return [pages.source().fragment(), pages.toPlainText().splitlines()[0]]


def on_stop(name, entry):
    """Select a stop of the uppermost plan, and choose an entry."""
    stops = project.layerTreeRoot().findLayers()[0].layer()
    iface.setActiveLayer(stops)
    stops.selectByExpression(f"id = '{name}'")
    menu(entry).trigger()


def choose_vehicle():
    question = QApplication.activeModalWidget()
    question.setTextValue(question.comboBoxItems()[2])
    question.accept()


def press_in_bar(text):
    """Press a button of the message bar, and return the name of the plan that follows and some of its stops."""
    loop = QEventLoop()
    QgsApplication.taskManager().allTasksFinished.connect(loop.quit)
    next(b for b in iface.messageBar().currentItem().findChildren(QPushButton) if b.text() == text).click()
    loop.exec()
    QApplication.processEvents()
    group = project.layerTreeRoot().children()[0]
    stops = {f["id"]: (f["route"], f["order"] == 1, f["role"]) for f in group.children()[0].layer().getFeatures()}
    return [group.name(), stops["EDDK"][1], stops["EDDE"][0], stops["EDAC"][2]]


def change_a_plan():
    given = {"INPUT": "sample_airports", "FLEET": project.mapLayersByName("aircraft")[0], "ITERATIONS": 3000}
    press_run(processing.createAlgorithmDialog("geotour:fleet", given))
    on_stop("EDDK", "Make first")
    on_stop("EDDK", "Lock")
    QTimer.singleShot(0, choose_vehicle)
    on_stop("EDDE", "Move to a vehicle…")
    on_stop("EDDE", "Lock")
    on_stop("EDAC", "Take out")
    seen["recounted"] = press_in_bar("Recount")
    on_stop("EDDE", "Lock")
    seen["planned again"] = press_in_bar("Plan again round the locks")
    seen["shown"] = [group.isVisible() for group in project.layerTreeRoot().findGroups()][:3]
    menu("Make a print layout of the plan").trigger()
    seen["pages"] = [made.atlas().count() for made in project.layoutManager().printLayouts()]


def run_the_open_dialog():
    [dialog] = [found for found in QApplication.allWidgets() if type(found).__name__ == "Dialog"]
    seen["tour"] = press_run(dialog)


def work():
    pyplugin_installer.instance().installFromZipFile(os.environ["GEOTOUR_PLUGIN_ZIP"])
    menu("Open the sample project").trigger()
    seen["project"], seen["crs"] = project.fileName(), project.crs().authid()
    seen["layers"] = {layer.name(): layer.featureCount() for layer in project.mapLayers().values() if layer.isValid()}
    QTimer.singleShot(0, run_the_open_dialog)
    menu("Plan a tour…").trigger()
    iface.setActiveLayer(project.mapLayersByName("Stops in order")[0])
    seen["second tour"] = press_run(processing.createAlgorithmDialog("geotour:tour"))
    seen["help"] = press_help(processing.createAlgorithmDialog("geotour:fleet"))
    [model] = QgsApplication.processingRegistry().providerById("project").algorithms()
    seen["model"] = press_run(processing.createAlgorithmDialog(model.id(), {"INPUT": "sample_airports"}))

    change_a_plan()

    pyplugin_installer.instance().installFromZipFile(str(folder / "upgrade.zip"))
    seen["messages"] = [item.text() for item in iface.messageBar().items()]
    seen["menus"] = [action.text() for action in iface.pluginMenu().actions()].count("geotour")


def main():
    faulthandler.enable()
    faulthandler.dump_traceback_later(120, exit=True)  # in case QGIS waits for an answer
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            work()
        except Exception:  # noqa: BLE001 - QGIS would wait with it in a window
            traceback.print_exc()
            os._exit(1)
    seen["warnings"] = [str(warning) for warning in caught if "plugins/geotour/" in warning.filename]
    (folder / "seen.json").write_text(json.dumps(seen))
    os._exit(0)


QTimer.singleShot(0, main)
