"""A search as the user sees it: the cost so far, and what a cancel does."""

from __future__ import annotations

import math
import time

from .binding import Error, Job, Status
from .call import Call

_FIRST_PAUSE = 0.5  # seconds between two texts; it grows, as Processing also logs each


def run(call: Call, job: Job, kind: str) -> None:
    """Run the job, and show its progress. A cancel ends the algorithm only if there is no plan yet."""
    began, due, shown = time.monotonic(), 0.0, ""
    limit = call.value("SECONDS", "Double") if kind == "solve" and call.has("SECONDS") else math.inf

    def show(fraction: float) -> None:
        nonlocal due, shown
        [cost], spent = job.numbers("progress", "cost"), time.monotonic() - began
        backend, stage, unit = (job.text("progress", column) for column in ("backend", "stage", "cost_unit"))
        text = f"Searching on {backend}" if stage == "search" else ""  # A better plan may yet cost more.
        if not math.isnan(cost):
            amount = f"{math.ceil(cost * 1000) / 1000:,.3f}"
            text = f"Best so far on {backend}: " + (f"{amount} {unit}" if unit else f"cost {amount}")
        if fraction < 1 and spent >= due and text not in ("", shown):
            due, shown = max(spent + _FIRST_PAUSE, spent * 1.1), text
            call.feedback.setProgressText(text)
        call.show("solving", max(fraction, spent / limit))  # The clock goes on where a stage reports nothing.

    try:
        job.run(kind, show, call.feedback.isCanceled)
    except Error as cause:
        if cause.status == Status.CANCELLED:
            call.progress("solving", 1)
        raise
    if job.text("summary", "method") == "savings" and not job.integers("summary", "cancelled")[0]:
        call.progress("solving", 1)
