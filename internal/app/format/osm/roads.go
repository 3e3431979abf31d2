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
	profile roads.Profile
	memory  source.MemoryGuard

	ways   []roadWay
	joints []int32         // of all ways, one after another
	byID   map[int64]int32 // the joint of a node
	places []roadNode      // by joint

	held     [][]heldNode
	tooMany  bool
	barriers []int64
}

type roadWay struct {
	id                int64
	end               int // in joints
	forward, backward float64
}

type heldNode struct {
	id int64
	at orb.Point
}

type roadNode struct {
	at             orb.Point
	known, barrier bool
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
	o := &osmRoads{profile: cmp.Or(options.Profile, roads.Car), byID: map[int64]int32{}}
	if err := scan(s, nodesAndWays, o.visit); err != nil {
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
	for _, id := range o.barriers {
		if joint, used := o.byID[id]; used {
			o.places[joint].barrier = true
		}
	}
	broken := o.addLines(s, layer)
	switch {
	case len(o.ways) == 0:
		return fmt.Errorf("there are no roads for the profile %s", o.profile)
	case len(layer.Lines) == 0 && broken > 0:
		return errors.New("the file has roads but not their nodes; download them together")
	case broken > 0:
		layer.Notes = append(layer.Notes, fmt.Sprintf(
			"%d of the %d roads have nodes that the file lacks, and are cut there", broken, len(o.ways)))
	}
	return nil
}

func (o *osmRoads) visit(object *osmObject) error {
	switch {
	case object.kind == osm.TypeWay:
		return o.addWay(object)
	case object.kind != osm.TypeNode || len(object.points) == 0:
		return nil
	case len(object.tags) > 0 && o.profile.Blocks(object.tags):
		o.barriers = append(o.barriers, object.id)
		o.memory.Used += 2 * bytesForID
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
	forward, backward := o.profile.Speeds(way.tags)
	if forward+backward == 0 {
		return nil
	}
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
	o.ways = source.Push(o.ways, roadWay{id: way.id, end: len(o.joints), forward: forward, backward: backward})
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
	numbers, count, start := make([]int32, len(o.places)), int32(0), 0 // numbers: by joint, its new one plus one
	add := func(way roadWay, lo, hi int) {
		if hi-lo < 2 {
			return
		}
		for k := lo; k < hi; k++ {
			joint := o.joints[k]
			if numbers[joint] == 0 && !o.places[joint].barrier {
				count++
				numbers[joint] = count
			}
			points[k], joints[k] = o.places[joint].at, numbers[joint]-1
		}
		layer.Lines = append(layer.Lines, roads.Line{
			Points: points[lo:hi:hi], Joints: joints[lo:hi:hi], Forward: way.forward, Backward: way.backward,
			Feature: way.id,
		})
	}
	layer.Lines = slices.Grow(layer.Lines, len(o.ways)+min(len(o.barriers), len(o.ways)))
	for _, way := range o.ways {
		if s.Context.Err() != nil {
			break
		}
		lo, whole := start, true
		for k := start; k < way.end; k++ {
			if place := &o.places[o.joints[k]]; !place.known {
				add(way, lo, k)
				lo, whole = k+1, false
			} else if place.barrier {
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
