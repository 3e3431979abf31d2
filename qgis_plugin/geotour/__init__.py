"""geotour's QGIS plugin. QGIS is imported late, so that geotour.binding also works without it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .plugin import Plugin


def classFactory(iface: Any) -> Plugin:
    """Make the plugin for QGIS."""
    from .plugin import Plugin

    return Plugin(iface)
