"""geotour:calibrate."""

from __future__ import annotations

import time
from typing import Any

from qgis.core import QgsProcessingOutputBoolean, QgsProcessingParameterFileDestination

from . import binding, options
from .base import JobAlgorithm
from .call import Call
from .outputs import writing
from .summary import duration


class Calibrate(JobAlgorithm):
    """Times the calibration workloads on each back end."""

    title = "Calibrate this machine"
    keywords = "benchmark, speed, cores, gpu"
    first_screen = "BACKENDS THREADS OUTPUT_HTML"
    about = """
<p>Measures whether more cores or a graphics card would pay on this machine. It needs no layer and takes under 20
seconds. Close other busy programs first.</p>
<p><b>Example:</b> run it as it is, and open the report in the results viewer.</p>
<p>It counts primes, integrates and steps a wave on one core (cpu), on all cores (mcpu) and on the card (gpu), and
checks each value against the known one.</p>
<p>The report shows the times, the speed-up against threads, the memory's bandwidth, the card's start-up, and the
number of places from which each back end wins for tours and matrices.</p>
"""

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.add_inputs(map(options.parameter, options.table("calibrate")))
        report = QgsProcessingParameterFileDestination("OUTPUT_HTML", "Report", "HTML files (*.html)")
        self.addParameter(options.explained(report, "A page with the times, and what follows from them."))
        self.addOutput(QgsProcessingOutputBoolean("OK", "Every value passed its check"))

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        began = time.monotonic()
        for option in options.table("calibrate"):
            job.set_option(option["name"], options.value(option, call))
        job.run("calibrate", lambda fraction: call.progress("measuring", fraction))
        outputs, ok = writing.write_report(call, "OUTPUT_HTML", job), all(job.integers("workloads", "ok"))
        _log(call, job)
        backends = ", ".join(dict.fromkeys(job.texts("workloads", "backend")))
        verdict = "every value is right" if ok else "some values are wrong"
        call.feedback.pushInfo(f"Measured {backends} in {duration(time.monotonic() - began)}; {verdict}.")
        call.feedback.setProgress(100)
        return {**outputs, "OK": ok}


def _log(call: Call, job: binding.Job) -> None:
    call.log_warnings(job)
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
