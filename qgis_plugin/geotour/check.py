"""geotour:check."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from qgis.core import QgsProcessingOutputBoolean, QgsProcessingParameterDefinition, QgsProcessingParameterFeatureSource

from . import initial, options, reading, summary, wording
from .binding import Job
from .call import Call
from .fleet import Fleet
from .options import explained
from .outputs.loading import Group

_MOST_LOGGED = 100  # broken rules


class Check(Fleet):
    """Recounts a plan as it stands."""

    title = "Check an edited plan"
    keywords = "recount, verify, validate, edit, rules, tour, fleet, vrp"
    first_screen = "PLAN INPUT DEPOT FLEET SHIPMENTS VEHICLES CAPACITY UNIT SPEED SHIFT DAYS SERVICE"
    about = """
<p>Takes a plan as it stands, and changes nothing in it. It counts the times, loads and totals again, draws the lines
anew, and marks each stop that breaks a rule.</p>
<p><b>Example:</b> plan routes for a fleet. In the attribute table of its <i>Stops in order</i>, give a stop another
<b>route</b>, <b>vehicle</b> or <b>order</b>. A blank order puts it where it fits best, and a blank route takes it out.
Then choose that layer here, with the stops and the rules that the plan was made for.</p>
<p><i>Plugins &gt; geotour &gt; Change the plan &gt; Recount</i> does the same without a dialog, as it knows those
rules.</p>
"""
    kind = "recount"

    def add_inputs(self, parameters: Iterable[QgsProcessingParameterDefinition]) -> None:
        plan = QgsProcessingParameterFeatureSource("PLAN", "Edited plan", reading.POINTS)
        inputs = [explained(plan, "A plan's stops in order. Unsaved edits count."), *parameters]
        unused = {"INITIAL", "INITIAL_FILE", *map(options.parameter_name, _of_search())}
        for parameter in inputs:
            if parameter.name() in unused:
                parameter.setFlags(parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagHidden)
        super().add_inputs(inputs)

    def add_outputs(self) -> None:
        super().add_outputs()
        self.addOutput(QgsProcessingOutputBoolean("VALID", "The plan keeps every rule"))

    def settings(self, call: Call) -> dict[str, str]:
        searching = {option["name"] for option in _of_search()}
        return {name: value for name, value in super().settings(call).items() if name not in searching}

    def read_plan(self, call: Call, job: Job, stops: reading.Stops) -> None:
        initial.read_layer(call, job, stops, "PLAN")

    def write(self, call: Call, job: Job, stops: reading.Stops, group: Group) -> dict[str, Any]:
        return {**super().write(call, job, stops, group), "VALID": not job.count("broken")}

    def group_name(self, job: Job) -> str:
        broken = job.count("broken")
        return super().group_name(job) + (f", {summary.counted(broken, 'broken rule')}" if broken else "")

    def log(self, call: Call, job: Job) -> None:
        broken = job.texts("broken", "text")
        for rule in broken[:_MOST_LOGGED]:
            call.feedback.pushWarning(f"Broken: {wording.with_labels(self, rule)}.")
        verdict = f"it breaks {summary.counted(len(broken), 'rule')}" if broken else "it keeps every rule"
        call.feedback.pushInfo(f"{summary.of_totals(job)}; {verdict}.")


def _of_search() -> list[options.Option]:
    """Return the options of a fleet that a check passes over. It takes them, so that both can be given the same."""
    return [option for option in options.table("solve") if "check" not in option["jobs"]]
