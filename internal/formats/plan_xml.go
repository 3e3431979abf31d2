package formats

import (
	"encoding/xml"

	"github.com/paulmach/osm"
)

func (b *planBuilder) readXML(s *source, root string) error {
	switch root {
	case "gpx":
		return b.readGPX(s)
	case "kml":
		return b.readVisits(s, "Placemark", decodeKMLVisit)
	case "osm":
		return b.readVisits(s, "node", decodeOSMVisit)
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

// visitDecoder returns an element's vehicle, order and id; no order if it is not a visit.
type visitDecoder func(*xmlReader, *xml.StartElement) (vehicle, order, id string, err error)

func (b *planBuilder) readVisits(s *source, element string, decode visitDecoder) error {
	var visits []visit
	err := eachElement(s, func(r *xmlReader, start *xml.StartElement) error {
		if start.Name.Local != element {
			return nil
		}
		vehicle, order, id, err := decode(r, start)
		if err != nil || order == "" {
			return err
		}
		v, err := b.visitOf(vehicle, order, id)
		visits = append(visits, v)
		return err
	})
	b.addVisits(visits)
	return err
}

func decodeKMLVisit(r *xmlReader, start *xml.StartElement) (vehicle, order, id string, err error) {
	var placemark struct {
		Name string `xml:"name"`
		Data []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:"value"`
		} `xml:"ExtendedData>Data"`
	}
	err = r.DecodeElement(&placemark, start)
	fields := map[string]string{}
	for _, field := range placemark.Data {
		fields[field.Name] = field.Value
	}
	return fields["vehicle"], fields["order"], placemark.Name, err
}

func decodeOSMVisit(r *xmlReader, start *xml.StartElement) (vehicle, order, id string, err error) {
	var node struct {
		Tags osm.Tags `xml:"tag"`
	}
	err = r.DecodeElement(&node, start)
	return node.Tags.Find(osmPrefix + "vehicle"), node.Tags.Find(osmPrefix + "order"), node.Tags.Find("name"), err
}
