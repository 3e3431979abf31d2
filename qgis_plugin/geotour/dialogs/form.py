"""Processing's own widgets, laid out as a first screen and boxes that fold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Any

from qgis.core import NULL, QgsProcessingParameterDefinition
from qgis.gui import QgsAbstractProcessingParameterWidgetWrapper as Wrapper
from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtCore import QEvent, QObject, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from .. import wording
from . import groups

_LABEL_LETTERS = 32  # the width of the labels' column
_TITLE_LETTERS = 70
_SPACING = 3  # pixels between rows
_LABEL_DROP = 4  # pixels, down to the first line of a widget


class HiddenWhileDisabled(QObject):
    """Hides a check box that cannot be ticked, as "Selected features only" is for a layer without a selection."""

    def __init__(self, box: QCheckBox) -> None:
        super().__init__(box)
        box.setVisible(box.isEnabled())
        box.installEventFilter(self)

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.EnabledChange:
            box.setVisible(box.isEnabledTo(box.parentWidget()))
        return False


class Row:
    """A parameter with its label."""

    def __init__(self, wrapper: Wrapper, grid: QGridLayout, button: QWidget | None) -> None:
        self.parameter: QgsProcessingParameterDefinition = wrapper.parameterDefinition()
        self.name: str = self.parameter.name()
        self._wrapper = wrapper
        self._blank = self._value()
        label, widget, row = wrapper.wrappedLabel(), wrapper.wrappedWidget(), grid.rowCount()
        self._widgets = [widget]
        grid.addWidget(widget, row, 1, 1, 1 if button else 2)
        if button:
            grid.addWidget(button, row, 2, Qt.AlignmentFlag.AlignTop)
            self._widgets.append(button)
        if self.parameter.type() == "source":
            self._watcher = HiddenWhileDisabled(widget.findChild(QCheckBox))
        if label is not None:  # A check box has its own text.
            label.setText(self.parameter.description())  # without "[optional]", which nearly all are
            label.setWordWrap(True)
            label.setFixedWidth(label.fontMetrics().averageCharWidth() * _LABEL_LETTERS)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setContentsMargins(0, _LABEL_DROP, 0, 0)
            grid.addWidget(label, row, 0)
            self._widgets.append(label)

    def is_given(self) -> bool:
        """Tell whether the parameter is required, or has another value than in a new dialog."""
        is_optional = self.parameter.flags() & QgsProcessingParameterDefinition.Flag.FlagOptional
        is_required = not is_optional and self.parameter.defaultValue() is None
        return bool(is_required or self._value() != self._blank)

    def choice(self) -> str:
        """Return the parameter as NAME=word if it is a choice of one, or else an empty text."""
        if self.parameter.type() != "enum" or not isinstance(index := self._value(), int):
            return ""
        return f"{self.name}={self.parameter.options()[index].split()[0]}"

    def update(self, given: set[str]) -> None:
        """Hide or disable the row if it cannot count. One with a value stays, so nothing counts unseen."""
        for widget in self._widgets:
            widget.setVisible(self.name in given or groups.applies(self.parameter, given))
            widget.setEnabled(self.name in given or not groups.is_replaced(self.name, given))

    def _value(self) -> Any:
        value = self._wrapper.parameterValue()
        return None if value in (None, NULL, "", []) else value


class Form(QWidget):
    """All rows of a dialog."""

    unfolded = pyqtSignal(QWidget)  # a box

    def __init__(
        self, wrappers: Sequence[Wrapper], first_screen: Sequence[str], buttons: Mapping[str, QWidget]
    ) -> None:
        """Lay the wrappers' widgets out, with buttons beside some of them."""
        super().__init__()
        self._buttons = buttons
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(_SPACING)
        by_name = {wrapper.parameterDefinition().name(): wrapper for wrapper in wrappers}
        self._rows: list[Row] = []
        self._add_rows(self._column, [by_name.pop(name) for name in first_screen])
        self._boxes: list[tuple[QgsCollapsibleGroupBoxBasic, str, list[Row]]] = []
        for title in dict.fromkeys(groups.BOXES.values()):
            if inside := [w for w in by_name.values() if groups.BOXES[groups.of(w.parameterDefinition())] == title]:
                self._add_box(title, inside)
        for wrapper in wrappers:
            wrapper.widgetValueHasChanged.connect(self._update)
        self._update()

    def _add_box(self, title: str, wrappers: list[Wrapper]) -> None:
        box = QgsCollapsibleGroupBoxBasic(title)
        box.setObjectName(title)
        self._column.addWidget(box)
        self._boxes.append((box, title, self._add_rows(QVBoxLayout(box), wrappers)))
        box.setCollapsed(True)
        box.collapsedStateChanged.connect(self._tell)

    def _tell(self, is_collapsed: bool) -> None:
        if not is_collapsed:
            self.unfolded.emit(self.sender())

    def _add_rows(self, layout: QVBoxLayout, wrappers: list[Wrapper]) -> list[Row]:
        sheet = QWidget()  # A box that unfolds shows all its children, so the rows must not be those.
        layout.addWidget(sheet)
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(_SPACING)
        grid.setColumnStretch(1, 1)
        rows = [Row(wrapper, grid, self._buttons.get(wrapper.parameterDefinition().name())) for wrapper in wrappers]
        self._rows += rows
        return rows

    def _update(self) -> None:
        given = {row.name for row in self._rows if row.is_given()} | {row.choice() for row in self._rows}
        for row in self._rows:
            row.update(given)
        for box, title, rows in self._boxes:
            names = ", ".join(wording.short(row.parameter.description()) for row in rows if row.name in given)
            box.setTitle(shorten(f"{title}: {names}", _TITLE_LETTERS, placeholder=" …") if names else title)
