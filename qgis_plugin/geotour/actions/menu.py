"""The entries that work on a loaded plan."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProject

from . import layout, plans


def add_to(menu: Any, iface: Any) -> None:
    """Add the entries to the plugin's menu."""
    menu.addAction("Make a print layout of the plan").triggered.connect(lambda: _show_layout(iface))


def _show_layout(iface: Any) -> None:
    stops = plans.current(QgsProject.instance(), iface.activeLayer())
    if stops is None or (lines := plans.lines_of(stops)) is None:
        iface.messageBar().pushWarning("geotour", "A layout needs a plan: its stops in order, and its routes or legs.")
        return
    made = layout.create(stops, lines, plans.group_of(stops).name() or stops.name())
    iface.openLayoutDesigner(made).setAtlasPreviewEnabled(True)
