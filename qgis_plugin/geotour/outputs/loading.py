"""A run's layers into the project: styled and in one group, also after a cancel."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsLayerTreeGroup,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsSettings,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QCoreApplication, QObject, pyqtSignal, pyqtSlot

from ..call import Call
from . import exporting
from .saved_styles import Style

_MOST_UNFOLDED = 10  # entries of a legend
OURS = "geotour/results"  # a property of our groups
PARAMETERS = "geotour/parameters"  # another: the inputs of their run
_USERS_GROUP = "Processing/Configuration/RESULTS_GROUP_NAME"

# QGIS holds only the C++ half of these objects, and the Python half would be collected before its turn.
_waiting: list[object] = []


class Group:
    """A group at the top of the layer tree or of Processing's results group, made when its first layer comes."""

    def __init__(self, call: Call, name: str) -> None:
        self._call, self._name = call, name
        self._inputs = _inputs_of(call)
        self._node: QgsLayerTreeGroup | None = None
        self._styles: list[Style] = []  # by rank, from the top
        self._sources: list[tuple[str, str]] = []  # by rank, each with its name
        self._ranks: dict[str, int] = {}  # by layer id
        self._unchecked: set[int] = set()  # ranks

    def add(self, outputs: dict[str, str], name: str = "", is_checked: bool = True, **styles: Style) -> None:
        """Have outputs styled. Those that are to be loaded may get a name, and go below those added before."""
        self._call.staging.styles |= {self._call.label(output): style for output, style in styles.items()}
        for output, style in styles.items():
            if output in outputs and self._call.context.willLoadLayerOnCompletion(outputs[output]):
                source = exporting.layer_source(self._call, output, outputs[output])
                self._call.load_instead(outputs[output], source)
                if not is_checked:
                    self._unchecked.add(len(self._sources))
                self._sources.append((source, name))
                self._styles.append(style)

    def load(self) -> None:
        """Hand the layers over, once their files are in place."""
        for rank, (source, name) in enumerate(self._sources):
            details = self._call.context.layerToLoadOnCompletionDetails(source)
            if name:
                details.name, details.forceName = name, True
            if self._call.keeps_result:
                self._load_partial(source, details, rank)
            else:
                details.setPostProcessor(_PostProcessor(self, rank))

    def _load_partial(self, source: str, details: QgsProcessingContext.LayerDetails, rank: int) -> None:
        """Load a layer ourselves: after a cancel, Processing would drop it."""
        found = QgsProcessingUtils.mapLayerFromString(source, self._call.context)
        if found is None or details.project is None:
            return
        layer = found if found.project() is not None else self._call.context.takeResultLayer(found.id())
        if layer is not None:
            _Loader(layer, QgsProcessingContext.LayerDetails(details), self, rank).start()

    def adopt(self, layer: QgsVectorLayer, rank: int) -> None:
        """Style a layer that is in a project, and move it to its place in the group."""
        if layer.providerType() == "ogr":  # If the project has an earlier run's layer of this file, that is reused.
            layer.reload()
            layer.updateExtents()
        if layer.isSpatial():
            self._styles[rank](layer)
            layer.triggerRepaint()
        root = layer.project().layerTreeRoot()
        loaded = root.findLayer(layer.id())
        if self._node is None:
            chosen = QgsSettings().value(_USERS_GROUP, "", str)
            parent = root.findGroup(chosen) if chosen else None
            self._node = (root if parent is None else parent).insertGroup(0, self._name)
            self._node.setCustomProperty(OURS, True)
            self._node.setCustomProperty(PARAMETERS, self._inputs)
        present = enumerate(self._node.findLayerIds(), 1)  # QGIS may have loaded this layer there, too.
        above = max((at for at, key in present if self._ranks.get(key, rank) < rank), default=0)
        node = self._node.insertLayer(above, layer)
        node.setExpanded(layer.isSpatial() and len(layer.renderer().legendSymbolItems()) <= _MOST_UNFOLDED)
        node.setItemVisibilityChecked(rank not in self._unchecked)
        self._ranks[layer.id()] = rank
        if loaded is not None:
            former = loaded.parent()
            former.removeChildNode(loaded)
            if former.customProperty(OURS) and not former.children():
                former.parent().removeChildNode(former)


def _inputs_of(call: Call) -> dict[str, Any]:
    """Return the parameters that a run was given, as a project can store them."""
    inputs = {}
    for name in (
        parameter.name() for parameter in call.algorithm.parameterDefinitions() if not parameter.isDestination()
    ):
        value = call.given(name)
        if isinstance(value, QgsVectorLayer):
            value = value.source() if value.project() is None else value.id()
        elif isinstance(value, QgsPointXY):
            crs = call.value(name, "PointCrs").authid()
            value = f"{value.x()!r},{value.y()!r}" + (f" [{crs}]" if crs else "")
        if call.has(name):
            inputs[name] = value
    return inputs


class _PostProcessor(QgsProcessingLayerPostProcessorInterface):
    """Hands a layer to its group once Processing has loaded it."""

    def __init__(self, group: Group, rank: int) -> None:
        super().__init__()
        self._group, self._rank = group, rank
        _waiting.append(self)

    def postProcessLayer(
        self, layer: QgsVectorLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self._group.adopt(layer, self._rank)
        _waiting.remove(self)


class _Loader(QObject):
    """Names a partial layer, and adds it to its project and group on the main thread, the only one that may."""

    _started = pyqtSignal()

    def __init__(
        self, layer: QgsVectorLayer, details: QgsProcessingContext.LayerDetails, group: Group, rank: int
    ) -> None:
        super().__init__()
        self._layer, self._details, self._group, self._rank = layer, details, group, rank

    def start(self) -> None:
        """Pass the layer to the main thread."""
        _waiting.append(self)
        self._started.connect(self._load)
        self._layer.moveToThread(QCoreApplication.instance().thread())
        self.moveToThread(QCoreApplication.instance().thread())
        self._started.emit()

    @pyqtSlot()  # type: ignore[untyped-decorator]
    def _load(self) -> None:
        self._details.setOutputLayerName(self._layer)
        self._layer.setName(f"{self._layer.name()} (partial)")
        self._details.project.addMapLayer(self._layer, False)
        self._group.adopt(self._layer, self._rank)
        _waiting.remove(self)
