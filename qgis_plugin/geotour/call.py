"""One run of an algorithm."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
    QgsVectorLayer,
)

from . import wording
from .binding import Job
from .outputs.staging import Staging

# The part of the progress bar, in percent, that each phase fills.
_PHASES = {"reading": (0, 20), "solving": (20, 70), "writing": (70, 100), "measuring": (20, 100)}
_TIMED_PHASES = {"reading": (0, 1), "solving": (1, 99), "writing": (99, 100)}  # so that the bar follows a time limit


@dataclass(frozen=True)
class Call:
    """What Processing hands to an algorithm."""

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    feedback: QgsProcessingFeedback
    keeps_result: bool = False  # The user's cancel has ended a search, whose plan is still to be written.
    staging: Staging = field(default_factory=Staging)

    def value(self, name: str, kind: str, *more: object) -> Any:
        """Return a parameter through the algorithm's parameterAs method of that kind."""
        parameters = self.parameters
        if kind in ("Source", "VectorLayer") and name in parameters:
            parameters = {**parameters, name: self._looked_up(parameters[name])}
        return getattr(self.algorithm, f"parameterAs{kind}")(parameters, name, self.context, *more)

    def _looked_up(self, given: Any) -> Any:
        """Return the project's layer with that id, or else what was given.

        QGIS's own lookup frees the project's variables, even while the map's thread is reading them.
        """
        project = self.context.project()
        layer = project.mapLayer(given) if project is not None and isinstance(given, str) else None
        return given if layer is None else layer

    def label(self, name: str) -> str:
        """Return what a message calls a parameter: its label in the dialog, in quotes."""
        return wording.label(self.algorithm, name)

    def text(self, name: str) -> str:
        """Return a parameter as text, which is empty if it was not given. QGIS would turn a NULL into "0"."""
        return str(self.value(name, "String")) if self.has(name) else ""

    def has(self, name: str) -> bool:
        """Tell whether a parameter was given."""
        value = self.given(name)
        return not (value is None or value == "" or (hasattr(value, "isNull") and value.isNull()))

    def at_most_one(self, *names: str) -> None:
        """Refuse several of some parameters that take each other's place."""
        if len(given := [self.label(name) for name in names if self.has(name)]) > 1:
            raise QgsProcessingException(f"Give only one of {', '.join(given[:-1])} and {given[-1]}.")

    def given(self, name: str) -> Any:
        """Return a parameter as it was given, without opening or making anything. An output gives its place."""
        value = self.parameters.get(name)
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            value = value.sink
        if isinstance(value, QgsProperty):
            value, _ = value.value(self.context.expressionContext())
        return value

    def layer(self, name: str) -> QgsVectorLayer | None:
        """Return the whole layer behind a parameter's features."""
        given = self.given(name)
        whole = given.source if isinstance(given, QgsProcessingFeatureSourceDefinition) else given
        return self.algorithm.parameterAsVectorLayer({name: self._looked_up(whole)}, name, self.context)

    def file(self, name: str) -> str:
        """Return a parameter that is given as the path of a file that exists, or an empty text."""
        value = self.given(name)
        return value if isinstance(value, str) and os.path.isfile(value) else ""  # Path would raise for a long URI.

    def extension(self, name: str) -> str:
        """Return the extension, in lower case, of a parameter that is a file's path."""
        value = self.given(name)
        return Path(value).suffix.lower() if isinstance(value, str) and not value.startswith("memory:") else ""

    def load_instead(self, destination: str, source: str) -> None:
        """Have Processing load another source, if it was to load that destination."""
        loading = self.context.layersToLoadOnCompletion()
        if destination in loading:
            loading[source] = loading.pop(destination)
            self.context.setLayersToLoadOnCompletion(loading)

    def log_warnings(self, job: Job) -> None:
        """Pass on the warnings of a job's last run."""
        for warning in job.texts("warnings", "text"):
            self.feedback.pushWarning(wording.with_labels(self.algorithm, warning))

    def log_fields(self, job: Job) -> None:
        """Say which field a job's last run took for what, in a line for each table."""
        uses: dict[str, list[str]] = {}
        for table, column, role in zip(*(job.texts("columns", name) for name in ("table", "column", "role"))):
            if role != "id":  # Reading has said that.
                uses.setdefault(table, []).append(column if column.lower() == role else f"{column} as {role}")
        for table, fields in uses.items():
            self.feedback.pushInfo(f"Fields of {table}: {', '.join(fields)}.")

    def show(self, phase: str, fraction: float) -> None:
        """Move the progress bar."""
        start, end = (_TIMED_PHASES if self.has("SECONDS") and self.algorithm.plans else _PHASES)[phase]
        self.feedback.setProgress(start + (end - start) * min(fraction, 1))

    def progress(self, phase: str, fraction: float) -> None:
        """Move the progress bar, and end the run if the user has cancelled it."""
        self.show(phase, fraction)
        if self.feedback.isCanceled() and not self.keeps_result:
            left = "nothing was written"
            if self.staging.has_written_in_place:
                left = "an output that goes to a database or is appended to a layer is incomplete"
            raise QgsProcessingException(f"Cancelled while {phase}; {left}.")
