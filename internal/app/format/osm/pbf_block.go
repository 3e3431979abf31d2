package osm

import (
	"encoding/binary"
	"errors"
	"iter"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"
	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers in this file are those of OpenStreetMap's osmformat.proto.

var errDamagedPBF = errors.New("the PBF is damaged")

// protoFields yields a message's fields until *err is set. A number comes as its encoded bytes.
func protoFields(message []byte, err *error) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for len(message) > 0 && *err == nil {
			field, kind, size := protowire.ConsumeField(message)
			if size < 0 {
				*err = errDamagedPBF
				return
			}
			_, _, tagSize := protowire.ConsumeTag(message)
			value := message[tagSize:size]
			message = message[size:]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if !yield(field, value) {
				return
			}
		}
	}
}

// pbfDecoder reads a PrimitiveBlock, and keeps the first error.
type pbfDecoder struct {
	strings                           []string
	granularity, latOffset, lonOffset int64 // in nanodegrees
	visit                             func(*osmObject) error
	object                            osmObject
	err                               error
}

func decodePBFBlock(block []byte, kind osm.Type, visit func(*osmObject) error) error {
	d := &pbfDecoder{granularity: 100, visit: visit}
	var groups [][]byte
	for field, value := range protoFields(block, &d.err) {
		switch field {
		case 1:
			for _, text := range protoFields(value, &d.err) {
				d.strings = append(d.strings, string(text))
			}
		case 2:
			groups = append(groups, value)
		case 17:
			d.granularity = int64(d.next(&value))
		case 19:
			d.latOffset = int64(d.next(&value))
		case 20:
			d.lonOffset = int64(d.next(&value))
		}
	}
	for _, group := range groups {
		for field, value := range protoFields(group, &d.err) {
			switch {
			case field == 1 && kind != osm.TypeWay:
				d.single(osm.TypeNode, value)
			case field == 2 && kind != osm.TypeWay:
				d.denseNodes(value)
			case field == 3 && kind != osm.TypeNode:
				d.single(osm.TypeWay, value)
			case field == 4 && kind == "":
				d.single(osm.TypeRelation, value)
			}
		}
	}
	return d.err
}

// split returns the fields of a node, way or relation by their numbers.
func (d *pbfDecoder) split(message []byte) (fields [11][]byte) {
	for field, value := range protoFields(message, &d.err) {
		switch {
		case int(field) >= len(fields):
		case fields[field] == nil:
			fields[field] = value[:len(value):len(value)]
		default: // a list may come in parts
			fields[field] = append(fields[field], value...)
		}
	}
	return fields
}

// next takes a number off the front of a list.
func (d *pbfDecoder) next(list *[]byte) uint64 {
	if rest := *list; len(rest) > 0 && rest[0] < 0x80 {
		*list = rest[1:]
		return uint64(rest[0])
	}
	value, size := binary.Uvarint(*list)
	if size <= 0 {
		d.err, size = errDamagedPBF, len(*list)
	}
	*list = (*list)[size:]
	return value
}

func (d *pbfDecoder) nextSigned(list *[]byte) int64 { return protowire.DecodeZigZag(d.next(list)) }

func (d *pbfDecoder) text(index uint64) string {
	if index >= uint64(len(d.strings)) {
		d.err = errDamagedPBF
		return ""
	}
	return d.strings[index]
}

func (d *pbfDecoder) point(lon, lat int64) orb.Point {
	return orb.Point{float64(d.lonOffset+d.granularity*lon) / 1e9, float64(d.latOffset+d.granularity*lat) / 1e9}
}

// fresh empties the decoder's one object.
func (d *pbfDecoder) fresh(kind osm.Type, id int64) *osmObject {
	o := &d.object
	o.kind, o.id, o.line, o.version, o.deleted = kind, id, 0, 0, false
	o.tags = o.tags[:0]
	o.points = o.points[:0]
	o.nodes = o.nodes[:0]
	o.ways = o.ways[:0]
	o.course = o.course[:0]
	o.members = o.members[:0]
	return o
}

// emit takes the object's version, and whether it is visible, off the fields of an Info or a DenseInfo.
func (d *pbfDecoder) emit(object *osmObject, info *[11][]byte) {
	if versions := &info[1]; len(*versions) > 0 {
		object.version = int32(d.next(versions))
	}
	if visible := &info[6]; len(*visible) > 0 {
		object.deleted = d.next(visible) == 0
	}
	if d.err == nil {
		d.err = d.visit(object)
	}
}

func (d *pbfDecoder) denseNodes(message []byte) {
	f := d.split(message)
	ids, lats, lons, tags := &f[1], &f[8], &f[9], &f[10]
	info := d.split(f[5])
	var id, lat, lon int64
	for len(*ids) > 0 && d.err == nil {
		id, lat, lon = id+d.nextSigned(ids), lat+d.nextSigned(lats), lon+d.nextSigned(lons)
		object := d.fresh(osm.TypeNode, id)
		object.points = append(object.points, d.point(lon, lat))
		for len(*tags) > 0 {
			key := d.next(tags)
			if key == 0 {
				break
			}
			object.tags = append(object.tags, osm.Tag{Key: d.text(key), Value: d.text(d.next(tags))})
		}
		d.emit(object, &info)
	}
}

func (d *pbfDecoder) single(kind osm.Type, message []byte) {
	f := d.split(message)
	id := d.next(&f[1])
	object := d.fresh(kind, int64(id))
	for keys, values := &f[2], &f[3]; len(*keys) > 0; {
		object.tags = append(object.tags, osm.Tag{Key: d.text(d.next(keys)), Value: d.text(d.next(values))})
	}
	var ref, lat, lon int64
	switch kind {
	case osm.TypeNode:
		object.id = protowire.DecodeZigZag(id)
		object.points = append(object.points, d.point(d.nextSigned(&f[9]), d.nextSigned(&f[8])))
	case osm.TypeWay:
		for refs, lats, lons := &f[8], &f[9], &f[10]; len(*refs) > 0; {
			ref += d.nextSigned(refs)
			if len(*lats) == 0 {
				object.nodes = append(object.nodes, ref)
				continue
			}
			lat, lon = lat+d.nextSigned(lats), lon+d.nextSigned(lons)
			p := d.point(lon, lat)
			object.points = append(object.points, p)
			object.course = append(object.course, osm.WayNode{ID: osm.NodeID(ref), Lon: p.Lon(), Lat: p.Lat()})
		}
	default:
		for roles, refs, kinds := &f[8], &f[9], &f[10]; len(*refs) > 0; {
			ref += d.nextSigned(refs)
			m := member{kind: osm.TypeRelation, id: ref}
			if len(*roles) > 0 {
				m.role = d.text(d.next(roles))
			}
			switch d.next(kinds) {
			case 0:
				m.kind, object.nodes = osm.TypeNode, append(object.nodes, ref)
			case 1:
				m.kind, object.ways = osm.TypeWay, append(object.ways, ref)
			}
			object.members = append(object.members, m)
		}
	}
	info := d.split(f[4])
	d.emit(object, &info)
}
