"""geotour:calibrate."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingParameterFileDestination,
)

from . import binding, options, writing
from .algorithm import duration
from .base import JobAlgorithm
from .call import Call

_HELP = """
<p>Measures whether more cores or an NVIDIA card would pay on this machine. It needs no layer and takes under 20
seconds. Close other busy programs first.</p>
<p>It counts primes, integrates and steps a wave on one core (cpu), on all cores (mcpu) and on the card (gpu), and
checks each value against the known one.</p>
<p>The report shows the times, the speed-up against threads, the memory's bandwidth, the card's start-up, and the
number of places from which each back end wins for tours and matrices.</p>
<p>Example: run it as it is, and open the report in the results viewer.</p>
"""


class Calibrate(JobAlgorithm):
    """Times the calibration workloads on each back end."""

    def name(self) -> str:
        return "calibrate"

    def displayName(self) -> str:
        return "Calibrate this machine"

    def shortHelpString(self) -> str:
        return _HELP.replace("\n", " ")

    def tags(self) -> list[str]:
        return ["benchmark", "speed", "cores", "gpu"]

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for option in _options():
            self.addParameter(options.parameter(option))
        self.addParameter(QgsProcessingParameterFileDestination("OUTPUT_HTML", "Report", "HTML files (*.html)"))
        self.addOutput(QgsProcessingOutputBoolean("OK", "Every value passed its check"))

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        for option in _options():
            job.set_option(option["name"], options.value(option, call))
        job.run("calibrate", lambda fraction: call.progress("measuring", fraction))
        _log(call, job)
        outputs = writing.write_report(call, "OUTPUT_HTML", job)
        call.feedback.setProgress(100)
        return {**outputs, "OK": all(job.integers("workloads", "ok"))}


def _options() -> list[options.Option]:
    return [option for option in options.table("calibrate") if "calibrate" in option["jobs"]]


def _log(call: Call, job: binding.Job) -> None:
    for warning in job.texts("warnings", "text"):
        call.feedback.pushWarning(warning)
    names = zip(*(job.texts("workloads", column) for column in ("name", "precision", "backend")))
    figures = zip(*(job.numbers("workloads", column) for column in ("value", "seconds", "speed_up", "ok")))
    for (name, precision, backend), (value, seconds, speed_up, ok) in zip(names, figures):
        line = f"{name} in {precision} on {backend}: {value:,.10g} in {duration(seconds)}, speed-up {speed_up:,.2f}"
        if ok:
            call.feedback.pushInfo(line)
        else:
            call.feedback.pushWarning(f"{line}; this value is wrong")
    for finding in job.texts("findings", "text"):
        call.feedback.pushInfo(finding)
