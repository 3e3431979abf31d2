"""geotour:tour."""

from __future__ import annotations

from typing import Any

from . import options
from .binding import Job
from .call import Call
from .outputs import papers, writing
from .outputs.loading import Group
from .outputs.styling import PlanStyle
from .planner import Planner
from .reading import Stops


class Tour(Planner):
    """Plans routes on one back end."""

    title = "Plan a tour"
    keywords = "route, round trip, travelling salesman, tsp, vrp, savings, gpu"
    first_screen = "INPUT DEPOT DEPOT_POINT OPEN MAX_STOPS MAX_LENGTH UNIT SECONDS"
    about = """
<p>Plans a short round trip through all points of a layer. It needs only the layer. Distances are geodesics on the
WGS 84 ellipsoid, whatever the layer's CRS.</p>
<p><b>Example:</b> choose the airports of <i>Plugins &gt; geotour &gt; Open the sample project</i>, type EDDM as the
depot id, and allow 20 stops on a route.</p>
<p>The trip starts and ends at the <b>depot</b>. That is the first feature, unless you give an id, an expression, a
point on the map or a feature of a layer. With a limit on stops or length you get as many routes as are needed.</p>
<p>The log ends with the length, and says whether the tour is <b>proven optimal</b>, as small ones mostly are.
<b>Cancel</b> keeps the best plan so far.</p>
<p>A <b>time limit</b> buys a longer search. The boxes unfold to a start and an end, loads, areas to avoid, a leg
range with refuelling, roads, your own costs, and a lower bound for a tour of any size.</p>
<p>For several depots, mixed vehicles or time windows, use <i>Plan routes for a fleet</i>.</p>
"""

    def add_outputs(self) -> None:
        for name in ("OUTPUT", "OUTPUT_STOPS"):
            self.addParameter(options.plan_output(name))
        for parameter in papers.parameters(by_default=False):
            self.addParameter(parameter)

    def write(self, call: Call, job: Job, stops: Stops, group: Group) -> dict[str, Any]:
        outputs = {
            **writing.write_routes(call, "OUTPUT", job, stops, "tour_routes"),
            **writing.write_stops(call, "OUTPUT_STOPS", job, stops, "tour_stops"),
            **papers.write(call, job, stops),
        }
        style = PlanStyle(job, stops)
        group.add(outputs, OUTPUT_STOPS=style.stops, OUTPUT=style.routes)
        group.add(outputs, is_checked=False, OUTPUT_LEGS=style.legs)
        return outputs
