package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"geotour/geo"
)

// Between W and E, a straight road of 1.434 km has a low bridge, and the way round by N takes 2.646 km. Only a
// cycleway leads to P, 2.2 km to the south of W.
const (
	bridgeRoads = `<osm><node id="1" lon="9" lat="50"/><node id="2" lon="9.02" lat="50"/><node id="3" lon="9.01" lat="50.01"/><node id="4" lon="9" lat="49.98"/>
		<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="maxheight" v="3.5"/></way>
		<way id="2"><nd ref="1"/><nd ref="3"/><nd ref="2"/><tag k="highway" v="primary"/></way>
		<way id="3"><nd ref="1"/><nd ref="4"/><tag k="highway" v="cycleway"/></way></osm>`
	bridgeStops = "id,lon,lat,skills\nW,9,50,\nsofa,9.02,50,crane\nletter,9.02,50,post\nP,9,49.98,\n"
	byBridge    = " stops.csv --roads roads.osm --fleet fleet.csv"
)

func TestEachVehicleTakesItsOwnRoads(t *testing.T) {
	const straight, round, cycleway = 2 * 1.433915, 2 * 2.646651, 2 * 2.224578
	for fleet, want := range map[string]float64{
		"name,profile,skills\nvan,,post\nbig,Truck,crane\ncargo,bike,\n":                 straight + round + cycleway,
		"name,profile,skills,height_cm,weight\nvan,car,post,,\nlow,truck,crane,340,12\n": 2 * straight,
		"name,skills,height\nvan,post,3.6 m\nbig,crane,\"12'\"\n":                        2 * round,
	} {
		inFolderWith(t, "stops.csv", bridgeStops, "roads.osm", bridgeRoads, "fleet.csv", fleet)
		got, drawn := travel(t, "solve"+byBridge+" -o tour.geojson"), 0.0
		for _, part := range drawnLine(t) {
			for k := range part[1:] {
				drawn += geo.WGS84.Distance(part[k], part[k+1]) / 1000
			}
		}
		expectNear(t, fleet, got.Cost, want)
		expectNear(t, "the drawn line of "+fleet, drawn, want)
		expectValid(t, byBridge+" tour.geojson", want)
		if isServed := len(got.Unserved) == 0; isServed != strings.Contains(fleet, "bike") {
			t.Errorf("%s: %v are unserved", fleet, got.Unserved)
		}
	}
}

func TestAWarningNamesTheProfilesThatItHoldsFor(t *testing.T) {
	const stub = `<node id="5" lon="9.000005" lat="49.99"/><node id="6" lon="9.001" lat="49.99"/>
		<way id="4"><nd ref="5"/><nd ref="6"/><tag k="highway" v="cycleway"/></way></osm>`
	inFolderWith(t, "stops.csv", bridgeStops, "roads.osm", strings.Replace(bridgeRoads, "</osm>", stub, 1),
		"fleet.csv", "name,profile\na,car\nb,bike\nc,foot\n")
	got := travel(t, "solve --ignore skills"+byBridge)
	expectIn(t, strings.Join(got.Warnings, "\n"), "by bicycle or foot, dead ends that miss")
}

func TestProfilesThatAreRefused(t *testing.T) {
	for fleet, want := range map[string]string{
		"name,profile\na,tram\n":          `line 2`,
		"name,gross_weight\na,7500\n":     "metres and tonnes",
		"name,gross_weight_kg\na,7.5\n":   "metres and tonnes",
		"profile,depot\nbike,P\ncar,P\n":  `"P", cannot be used by car: the nearest road`,
		"name,height\na,tall\n":           "is no measure",
		"name,profile,weight\na,truck,12": `"weight"`,
	} {
		inFolderWith(t, "stops.csv", bridgeStops, "roads.osm", bridgeRoads, "fleet.csv", fleet)
		got := geotour(t.Context(), strings.Fields("solve --ignore skills"+byBridge)...)
		if got.code != exitBadInput || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", fleet, got)
		}
	}
}

// From A by W and M to E and B is 3 km, and the way round from W by N to E adds 0.828 km.
func TestAStopGivesNoBannedTurn(t *testing.T) {
	const roads = `<osm><node id="1" lon="8.993026" lat="50"/><node id="2" lon="9" lat="50"/><node id="3" lon="9.027896" lat="50"/>
		<node id="4" lon="9.03487" lat="50"/><node id="5" lon="9.013948" lat="50.00899"/>
		<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way>
		<way id="2"><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/></way>
		<way id="3"><nd ref="3"/><nd ref="4"/><tag k="highway" v="primary"/></way>
		<way id="4"><nd ref="2"/><nd ref="5"/><nd ref="3"/><tag k="highway" v="primary"/></way>
		<relation id="1"><member type="way" ref="1" role="from"/>%s<tag k="type" v="restriction"/><tag k="restriction" v="no_straight_on"/></relation></osm>`
	const (
		byNode = `<member type="node" ref="2" role="via"/><member type="way" ref="2" role="to"/>`
		byWay  = `<member type="way" ref="2" role="via"/><member type="way" ref="3" role="to"/>`
		a, w   = "8.993026,50", "9,50"
	)
	for _, c := range []struct {
		name, members, start, stop string
		want                       float64
	}{
		{name: "on the via node", members: byNode, start: a, stop: w, want: 3.828},
		{name: "a step from it", members: byNode, start: a, stop: "9.00001,50.00001", want: 3.828},
		{name: "it turns round on the via way", members: byWay, start: a, stop: "9.001395,50", want: 4.028},
		{name: "a start has come from nowhere", members: byNode, start: w, stop: "9.027896,50", want: 2.5},
	} {
		stops := fmt.Sprintf("id,lon,lat\nA,%s\nS,%s\nB,9.03487,50\n", c.start, c.stop)
		inFolderWith(t, "stops.csv", stops, "roads.osm", fmt.Sprintf(roads, c.members))
		if got := travel(t, "solve stops.csv --roads roads.osm --start A --end B"); math.Abs(got.Cost-c.want) > 0.001 {
			t.Errorf("%s: %g km, want %g", c.name, got.Cost, c.want)
		}
	}
}

// Too many stops to try all plans: the search has to keep the truck off the bridge, also in time.
func TestASearchWithTwoProfilesPassesTheCheck(t *testing.T) {
	r, stops := rand.New(rand.NewPCG(1, 1)), "id,lon,lat\nW,9,50\n"
	for k := range 30 {
		share := r.Float64()
		stops += fmt.Sprintf("%d,%.6f,%.6f\n", k, 9.02-0.01*share, 50+0.01*share)
	}
	inFolderWith(t, "stops.csv", stops, "roads.osm", bridgeRoads, "fleet.csv", "profile,max_stops,count\ncar,5,2\ntruck,10,2\n")
	for _, flags := range []string{"", " --strategy fastest --max-length 9", " --max-duration 30"} {
		got := travel(t, "solve --iterations 2000 -o plan.csv"+byBridge+flags)
		if len(got.Routes) != 4 || len(got.Unserved) > 0 {
			t.Errorf("%s: %+v", flags, got)
		}
		expectValid(t, byBridge+" plan.csv"+flags, got.Cost)
	}
}
