"""The actions' line in the message bar."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from qgis.PyQt.QtWidgets import QPushButton

_NAME = "geotour_plan"


def tell(iface: Any, text: str, level: Any, buttons: Mapping[str, Callable[[], object]] | None = None) -> None:
    """Show HTML in the place of our last message, until it is closed."""
    bar = iface.messageBar()
    for earlier in bar.items():
        if earlier.objectName() == _NAME:
            bar.popWidget(earlier)
    item = bar.createMessage("geotour", text)
    item.setObjectName(_NAME)
    for title, act in (buttons or {}).items():
        button = QPushButton(title, item)
        button.clicked.connect(lambda _, act=act: act())
        item.layout().addWidget(button)
    bar.pushWidget(item, level, 0)
