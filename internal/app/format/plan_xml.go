package format

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

func (b *planBuilder) readXML(s *source, root string) error {
	switch root {
	case "gpx":
		return b.readGPX(s)
	case "kml":
		return b.readVisits(s, decodeKMLFields, "Placemark")
	case "osm":
		return b.readVisits(s, decodeOSMFields, "node", "way")
	}
	return errNoPlan
}

// readGPX reads each GPX route as a walk, and its number as the vehicle.
func (b *planBuilder) readGPX(s *source) error {
	var (
		walks    [][]int
		vehicles []int
	)
	err := eachElement(s, func(r *xmlReader, start *xml.StartElement) error {
		if start.Name.Local == "gpx" {
			b.listsReturns = slices.ContainsFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "creator" && strings.HasPrefix(a.Value, "geotour") })
		}
		if start.Name.Local == "rte" {
			walks, vehicles = append(walks, nil), append(vehicles, unnumbered)
			return b.count()
		}
		if last := len(walks) - 1; start.Name.Local == "number" && last >= 0 && walks[last] == nil {
			var number string
			err := r.DecodeElement(&number, start)
			vehicles[last] = vehicleOf(number)
			return err
		}
		if start.Name.Local != "rtept" || walks == nil {
			return nil
		}
		var point struct {
			Name string `xml:"name"`
			Type string `xml:"type"`
		}
		if err := r.DecodeElement(&point, start); err != nil || point.Type == gpxLanding {
			return err
		}
		row, err := b.rowOf(point.Name)
		walks[len(walks)-1] = append(walks[len(walks)-1], row)
		return err
	})
	for k, walk := range walks {
		b.addRoute(vehicles[k], walk, true)
	}
	return err
}

// fieldsDecoder returns an element's name, and its other fields by their names.
type fieldsDecoder func(*xmlReader, *xml.StartElement) (name string, field func(string) string, err error)

// readVisits reads a format that has no visit for the end of a round trip. A route is one way if it is no longer
// than the distance at one of its visits.
func (b *planBuilder) readVisits(s *source, decode fieldsDecoder, elements ...string) error {
	var visits []visit
	lengths, reached := map[string]string{}, map[[2]string]bool{} // by vehicle
	err := eachElement(s, func(r *xmlReader, start *xml.StartElement) error {
		if !slices.Contains(elements, start.Name.Local) {
			return nil
		}
		id, field, err := decode(r, start)
		if err != nil {
			return err
		}
		vehicle := field("vehicle")
		if field("order") == "" {
			if field("length") == "" || vehicle == "" {
				return nil
			}
			lengths[vehicle] = field("length")
			return b.count()
		}
		v, err := b.visitOf(vehicle, field("order"), id)
		visits, reached[[2]string{vehicle, field("distance")}] = append(visits, v), true
		return err
	})
	b.addVisits(visits)
	for vehicle, length := range lengths {
		b.plan.OneWay = b.plan.OneWay || reached[[2]string{vehicle, length}]
	}
	return err
}

func decodeKMLFields(r *xmlReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var placemark struct {
		Name string `xml:"name"`
		Data []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:"value"`
		} `xml:"ExtendedData>Data"`
	}
	err = r.DecodeElement(&placemark, start)
	fields := map[string]string{}
	for _, data := range placemark.Data {
		fields[data.Name] = data.Value
	}
	return placemark.Name, func(name string) string { return fields[name] }, err
}

func decodeOSMFields(r *xmlReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var node struct {
		Tags osm.Tags `xml:"tag"`
	}
	err = r.DecodeElement(&node, start)
	return node.Tags.Find("name"), func(name string) string { return node.Tags.Find(osmPrefix + name) }, err
}
