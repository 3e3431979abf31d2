"""The entries that work on a loaded plan: in the plugin's menu, on the map and in the attribute table."""

from __future__ import annotations

import html
from collections.abc import Callable
from functools import partial
from typing import Any

from qgis.core import Qgis, QgsFeature, QgsMapLayer, QgsProject, QgsVectorLayer
from qgis.gui import QgsGui, QgsMapLayerAction
from qgis.PyQt.QtCore import QObject
from qgis.PyQt.QtWidgets import QMenu

from ..summary import counted
from . import bar, edits, layout, plans, rerun

# By title: the algorithm, its parameter for the plan, and further ones.
_RUNS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Recount": ("geotour:check", "PLAN", {}),
    "Plan again round the locks": ("geotour:fleet", "INITIAL", {}),
    "Fit new stops in, and keep the rest": ("geotour:fleet", "INITIAL", {"KEEP": True}),
}
_NO_PLAN = "There is no plan: plan a tour or routes first, or load a plan's stops in order and its routes."


class PlanMenu(QObject):
    """Offers the entries until it is removed."""

    def __init__(self, iface: Any, parent: QMenu) -> None:
        super().__init__(parent)
        self._iface = iface
        self._edits: dict[str, Callable[[QgsVectorLayer], edits.Values]] = {
            "Move to a vehicle…": lambda stops: edits.to_vehicle(stops, iface.mainWindow()),
            "Make first": edits.first,
            "Make last": edits.last,
            "Lock": lambda _: edits.LOCK,
            "Unlock": lambda _: edits.UNLOCK,
            "Take out": lambda _: edits.TAKE_OUT,
        }
        self._menu = parent.addMenu("Change the plan")
        for title in self._edits:
            self._add(self._menu, title, partial(self._edit_selected, title))
        self._menu.addSeparator()
        for title in _RUNS:
            self._add(self._menu, title, partial(self._run, title))
        self._add(parent, "Make a print layout of the plan", self._show_layout)
        iface.mapCanvas().contextMenuAboutToShow.connect(self._offer_on_map)
        QgsProject.instance().layersAdded.connect(self._offer_in_tables)
        self._offer_in_tables(list(QgsProject.instance().mapLayers().values()))

    def remove(self) -> None:
        """Take the entries off the map and out of the tables."""
        self._iface.mapCanvas().contextMenuAboutToShow.disconnect(self._offer_on_map)
        QgsProject.instance().layersAdded.disconnect(self._offer_in_tables)
        for action in self.findChildren(QgsMapLayerAction):
            QgsGui.mapLayerActionRegistry().removeMapLayerAction(action)

    def _add(self, menu: QMenu, title: str, act: Callable[[QgsVectorLayer], None]) -> None:
        menu.addAction(title).triggered.connect(lambda: self._on_plan(act))

    def _on_plan(self, act: Callable[[QgsVectorLayer], None]) -> None:
        if (stops := plans.current(QgsProject.instance(), self._iface.activeLayer())) is None:
            self._warn(_NO_PLAN)
        else:
            act(stops)

    def _offer_on_map(self, menu: QMenu, _event: object) -> None:
        if plans.current(QgsProject.instance(), self._iface.activeLayer()) is not None:
            menu.addMenu(self._menu)

    def _offer_in_tables(self, layers: list[QgsMapLayer]) -> None:
        kinds = QgsMapLayerAction.Target
        targets = QgsMapLayerAction.Targets(kinds.SingleFeature | kinds.MultipleFeatures)
        for stops in filter(plans.is_stops, layers):
            for title in self._edits:
                action = QgsMapLayerAction(title, self, stops, targets)
                action.triggeredForFeatures.connect(partial(self._edit, title))
                action.triggeredForFeature.connect(lambda layer, one, title=title: self._edit(title, layer, [one]))
                stops.willBeDeleted.connect(action.deleteLater)
                QgsGui.mapLayerActionRegistry().addMapLayerAction(action)

    def _edit_selected(self, title: str, stops: QgsVectorLayer) -> None:
        self._edit(title, stops, stops.selectedFeatures())

    def _edit(self, title: str, stops: QgsVectorLayer, features: list[QgsFeature]) -> None:
        try:
            features = edits.movable(stops, features)
            if not (values := self._edits[title](stops)):
                return
            edits.write(stops, features, values, title)
        except ValueError as cause:
            self._warn(str(cause))
            return
        self._iface.setActiveLayer(stops)
        text = f"{counted(len(features), 'stop')} changed. The lines and times are still the old ones."
        bar.tell(self._iface, text, Qgis.MessageLevel.Info, self._buttons("Recount", "Plan again round the locks"))

    def _buttons(self, *runs: str) -> dict[str, Callable[[], object]]:
        return {run: partial(self._on_plan, partial(self._run, run)) for run in runs}

    def _warn(self, text: str) -> None:
        bar.tell(self._iface, html.escape(text), Qgis.MessageLevel.Warning)

    def _run(self, title: str, stops: QgsVectorLayer) -> None:
        algorithm, parameter, more = _RUNS[title]
        rerun.start(self._iface, stops, algorithm, parameter, **more)

    def _show_layout(self, stops: QgsVectorLayer) -> None:
        if (lines := plans.lines_of(stops)) is None:
            self._warn(_NO_PLAN)
            return
        if plans.is_edited(stops):
            text = "The plan has been edited, and its lines and times are still the old ones. Recount it to print it."
            bar.tell(self._iface, text, Qgis.MessageLevel.Warning, self._buttons("Recount"))
            return
        made = layout.create(stops, lines, plans.group_of(stops).name() or stops.name())
        self._iface.openLayoutDesigner(made).setAtlasPreviewEnabled(True)
