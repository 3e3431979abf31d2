package osm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// nodeChunk is how many nodes are held in one piece of memory.
const nodeChunk = 1 << 14

// heldChunks bounds the nodes that are held until the ways are known, to 4 million. A file with more is read twice.
var heldChunks = 256

// osmRoads gathers the ways that a profile may use, and then the positions of their nodes.
type osmRoads struct {
	driver *roads.Driver
	memory source.MemoryGuard

	ways   []roadWay
	joints []int32         // of all ways, one after another
	byID   map[int64]int32 // the joint of a node
	places []roadNode      // by joint

	held    [][]heldNode
	tooMany bool
	marked  []markedNode

	relations    []turnRelation
	allRelations int     // with the restrictions that do not bind the vehicle
	closedWays   []int64 // which a restriction might name
}

type roadWay struct {
	roads.Line     // without its vertices
	end        int // in joints
}

type markedNode struct {
	id int64
	roads.Mark
}

type heldNode struct {
	id int64
	at orb.Point
}

type roadNode struct {
	at     orb.Point
	number int32 // its joint in the lines plus one, or 0
	mark   int32 // among the marked plus one, or 0
	known  bool
}

// ReadRoads adds the ways that the profile may use to a layer.
func ReadRoads(s *source.File, options solve.Options, layer *roads.Layer) error {
	if options.Metric == geo.Plane {
		return errors.New("OpenStreetMap's roads are in longitude and latitude, which the metric plane cannot measure")
	}
	if options.DirectionField+options.SpeedField != "" || options.RoadRules != (roads.Rules{}) {
		layer.Notes = append(layer.Notes, "the options for the directions and speeds of a line layer are not used, "+
			"as OpenStreetMap's tags give them")
	}
	o := &osmRoads{driver: roads.NewDriver(options.RoadVehicle()), byID: map[int64]int32{}}
	if err := scan(s, "", o.visit); err != nil {
		return err
	}
	if o.tooMany && len(o.ways) > 0 {
		if err := o.readNodes(s); err != nil {
			return err
		}
	}
	for _, chunk := range o.held {
		for _, node := range chunk {
			o.locate(node)
		}
	}
	for k, node := range o.marked {
		if joint, used := o.byID[node.id]; used {
			o.places[joint].mark = int32(k + 1)
		}
	}
	broken := o.addLines(s, layer)
	switch {
	case len(o.ways) == 0:
		return fmt.Errorf("there are no roads for the profile %s", o.driver.Vehicle)
	case len(layer.Lines) == 0 && broken > 0:
		return errors.New("the file has roads but not their nodes; download them together")
	case broken > 0:
		layer.Notes = append(layer.Notes, fmt.Sprintf(
			"%d of the %d roads have nodes that the file lacks, and are cut there", broken, len(o.ways)))
	}
	layer.TurnSeconds = o.driver.TurnSeconds()
	o.addRestrictions(layer)
	return nil
}

func (o *osmRoads) visit(object *osmObject) error {
	switch {
	case object.kind == osm.TypeWay:
		return o.addWay(object)
	case object.kind == osm.TypeRelation:
		return o.addRelation(object)
	case len(object.points) == 0:
		return nil
	case len(object.tags) > 0:
		if mark := o.driver.Node(object.tags); mark != (roads.Mark{}) {
			o.marked = append(o.marked, markedNode{id: object.id, Mark: mark})
			o.memory.Used += bytesForTag
		}
	}
	if last := len(o.held) - 1; !o.tooMany && (last < 0 || len(o.held[last]) == nodeChunk) {
		if o.held = append(o.held, make([]heldNode, 0, nodeChunk)); len(o.held) > heldChunks {
			o.held, o.tooMany = nil, true
		}
	}
	if last := len(o.held) - 1; last >= 0 {
		o.held[last] = append(o.held[last], heldNode{id: object.id, at: object.points[0]})
	}
	return o.memory.Check()
}

func (o *osmRoads) addWay(way *osmObject) error {
	line, isOpen := o.driver.Way(way.tags)
	if !isOpen {
		if cmp.Or(way.tags.Find("highway"), way.tags.Find("railway"), way.tags.Find("route")) != "" {
			o.closedWays = source.Push(o.closedWays, way.id)
			o.memory.Used += 2 * bytesForID
		}
		return o.memory.Check()
	}
	line.Feature = way.id
	for k := len(way.course); k < len(way.nodes); k++ {
		way.course = append(way.course, osm.WayNode{ID: osm.NodeID(way.nodes[k])})
	}
	for _, node := range way.course {
		if node.ID == 0 {
			return fmt.Errorf("way %d does not name its nodes, so its junctions are unknown", way.id)
		}
		joint, met := o.byID[int64(node.ID)]
		if !met {
			joint = int32(len(o.places))
			o.places = source.Push(o.places, roadNode{})
			o.byID[int64(node.ID)] = joint
		}
		if at := node.Point(); at != (orb.Point{}) && geo.WGS84.Validate(at) == nil {
			o.places[joint] = roadNode{at: at, known: true}
		}
		o.joints = source.Push(o.joints, joint)
	}
	o.ways = source.Push(o.ways, roadWay{Line: line, end: len(o.joints)})
	o.memory.Used += uint64(bytesForWay + bytesForJoint*len(way.course))
	return cmp.Or(gather.CheckVertices(len(o.joints)), o.memory.Check())
}

func (o *osmRoads) readNodes(s *source.File) error {
	if err := s.Rewind(); err != nil {
		return err
	}
	return scan(s, osm.TypeNode, func(node *osmObject) error {
		if node.kind == osm.TypeNode && len(node.points) > 0 {
			o.locate(heldNode{id: node.id, at: node.points[0]})
		}
		return nil
	})
}

func (o *osmRoads) locate(node heldNode) {
	if joint, used := o.byID[node.id]; used {
		o.places[joint] = roadNode{at: node.at, known: true}
	}
}

// addLines cuts the ways at barriers and at absent nodes, and returns how many have the latter. It renumbers
// the joints, so that those left out leave no gaps.
func (o *osmRoads) addLines(s *source.File, layer *roads.Layer) (broken int) {
	points, joints := make([]orb.Point, len(o.joints)), make([]int32, len(o.joints))
	count, start := int32(0), 0
	add := func(way roadWay, lo, hi int) {
		if hi-lo < 2 {
			return
		}
		line := way.Line
		line.Points, line.Joints = points[lo:hi:hi], joints[lo:hi:hi]
		if hi-lo < way.end-start { // the time is that of the whole way
			line.Seconds = 0
		}
		for k := lo; k < hi; k++ {
			place := &o.places[o.joints[k]]
			if place.number == 0 && !o.isBarrier(place) {
				count++
				place.number = count
			}
			points[k], joints[k] = place.at, place.number-1
			if place.mark > 0 && !o.isBarrier(place) {
				mark := o.marked[place.mark-1].Mark
				mark.At = int32(k - lo)
				line.Marks = append(line.Marks, mark)
			}
		}
		layer.Lines = append(layer.Lines, line)
	}
	layer.Lines = slices.Grow(layer.Lines, len(o.ways)+min(len(o.marked), len(o.ways)))
	for _, way := range o.ways {
		if s.Context.Err() != nil {
			break
		}
		lo, whole := start, true
		for k := start; k < way.end; k++ {
			if place := &o.places[o.joints[k]]; !place.known {
				add(way, lo, k)
				lo, whole = k+1, false
			} else if o.isBarrier(place) {
				add(way, lo, k+1)
				lo = k
			}
		}
		add(way, lo, way.end)
		if !whole {
			broken++
		}
		start = way.end
	}
	return broken
}

func (o *osmRoads) isBarrier(place *roadNode) bool {
	return place.mark > 0 && o.marked[place.mark-1].Access == roads.Closed
}
