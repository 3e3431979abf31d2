"""One run of an algorithm."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProperty,
)

# The part of the progress bar, in percent, that each phase fills.
_PHASES = {"reading": (0, 20), "solving": (20, 70), "writing": (70, 100)}


@dataclass(frozen=True)
class Call:
    """What Processing hands to an algorithm."""

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    feedback: QgsProcessingFeedback

    def value(self, name: str, kind: str, *more: object) -> Any:
        """Return a parameter through the algorithm's parameterAs method of that kind."""
        return getattr(self.algorithm, f"parameterAs{kind}")(self.parameters, name, self.context, *more)

    def has(self, name: str) -> bool:
        """Tell whether a parameter was given."""
        value = self.parameters.get(name)
        if isinstance(value, QgsProperty):
            value, _ = value.value(self.context.expressionContext())
        return not (value is None or value == "" or (hasattr(value, "isNull") and value.isNull()))

    def progress(self, phase: str, fraction: float) -> None:
        """Move the progress bar, and end the run if the user has cancelled it."""
        start, end = _PHASES[phase]
        self.feedback.setProgress(start + (end - start) * min(fraction, 1))
        if self.feedback.isCanceled():
            left = "the outputs are incomplete" if phase == "writing" else "nothing was written"
            raise QgsProcessingException(f"Cancelled while {phase}; {left}.")
