"""The sample projects and their model."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingModelAlgorithm

from . import installation

PROJECTS = {"Open the sample project": "germany.qgs", "Open the inspection sample": "norway.qgs"}  # by menu entry
_MODEL = "filtered_tour.model3"


def show(iface: Any, project: str, _checked: bool = False) -> None:
    """Open the user's own copy of a project, with the model under the toolbox's project models."""
    try:
        folder = _copied()
    except OSError as cause:
        iface.messageBar().pushCritical("geotour", f"The sample cannot be copied: {cause}")
        return
    if not (iface.newProject(True) and iface.addProject(str(folder / project))):
        return
    model, models = QgsProcessingModelAlgorithm(), QgsApplication.processingRegistry().providerById("project")
    if models is not None and not models.algorithms() and model.fromFile(str(folder / _MODEL)):
        models.add_model(model)
    iface.messageBar().pushInfo("geotour", f"Your copy of the sample is in {folder}.")


def _copied() -> Path:
    """Copy the files that the user lacks out of the plugin's folder, which an upgrade empties."""
    folder = installation.users_folder() / "sample"
    folder.mkdir(parents=True, exist_ok=True)
    for file in (installation.FOLDER / "sample").iterdir():
        if not (folder / file.name).exists():
            shutil.copyfile(file, folder / file.name)
    return folder
