"""The stops that a new dialog starts with. QGIS would take the active layer, which after a run is its result."""

from __future__ import annotations

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingParameters,
    QgsProject,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.gui import QgsAbstractProcessingParameterWidgetWrapper

from .. import replanning
from ..actions import plans
from ..outputs.loading import OURS

_LAST = "geotour/last_stops"  # a property of the layer tree: the id of the layer that a dialog last ran on


def choose_stops(wrapper: QgsAbstractProcessingParameterWidgetWrapper, context: QgsProcessingContext) -> None:
    """Choose the active layer, that of the last run or the topmost one: the first that has points and is no result."""
    project = QgsProject.instance()
    tree = project.layerTreeRoot()
    layers = [wrapper.widgetContext().activeLayer(), project.mapLayer(tree.customProperty(_LAST, ""))]
    layers += [node.layer() for node in tree.findLayers()]
    if (stops := next(filter(_may_be_stops, layers), None)) is not None:
        wrapper.setParameterValue(stops.id(), context)


def choose_plan(
    wrappers: dict[str, QgsAbstractProcessingParameterWidgetWrapper], context: QgsProcessingContext
) -> None:
    """Choose the plan at hand, and the parameters that it was made with."""
    plan = wrappers["PLAN"]
    if (stops := plans.current(QgsProject.instance(), plan.widgetContext().activeLayer())) is not None:
        made_with, _ = plans.made_with(stops, plan.parameterDefinition().algorithm())
        for name, value in sorted(
            {**made_with, "PLAN": stops.id()}.items(), key=lambda given: given[0].endswith("FIELD")
        ):
            if name in wrappers:
                wrappers[name].setParameterValue(value, context)


def remember_stops(wrapper: QgsAbstractProcessingParameterWidgetWrapper, context: QgsProcessingContext) -> None:
    """Note the layer that is chosen."""
    if (layer := chosen_layer(wrapper, context)) is not None:
        QgsProject.instance().layerTreeRoot().setCustomProperty(_LAST, layer.id())


def chosen_layer(
    wrapper: QgsAbstractProcessingParameterWidgetWrapper, context: QgsProcessingContext
) -> QgsVectorLayer | None:
    """Return the whole layer behind a parameter's features."""
    value = wrapper.parameterValue()
    whole = value.source if isinstance(value, QgsProcessingFeatureSourceDefinition) else value
    return QgsProcessingParameters.parameterAsVectorLayer(wrapper.parameterDefinition(), whole, context)


def _may_be_stops(layer: QgsMapLayer | None) -> bool:
    if not isinstance(layer, QgsVectorLayer) or layer.geometryType() != QgsWkbTypes.GeometryType.PointGeometry:
        return False
    node = QgsProject.instance().layerTreeRoot().findLayer(layer)
    is_among_results = node is not None and node.parent().customProperty(OURS)
    is_matrix = layer.fields().lookupField("InputID") >= 0
    return not (is_among_results or is_matrix or replanning.is_plan(layer.fields()))
