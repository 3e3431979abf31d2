package input

import (
	"cmp"
	"strconv"

	"geotour/geo"
	"geotour/internal/fault"
)

// ShipmentTable returns the user's shipments, or else a benchmark file's, or nil.
func (in *Input) ShipmentTable() *Input { return cmp.Or(in.Shipments, in.Stated.Shipments) }

// ShipmentID returns the id of a row of the ShipmentTable, or else its number from 1.
func (in *Input) ShipmentID(shipment int) string {
	table := in.ShipmentTable()
	id := table.Column("id").Cell(shipment)
	if table.IDs != nil {
		id = table.IDs[shipment]
	}
	return cmp.Or(id, strconv.Itoa(shipment+1))
}

// PickupNode returns the number by which a plan names the pickup of a shipment. The next is its delivery's. These
// follow the rows of the joined input.
func (in *Input) PickupNode(shipment int) int { return in.Len() + 2*shipment }

// Nodes returns how many rows and ends of shipments there are.
func (in *Input) Nodes() int { return in.PickupNode(in.ShipmentTable().Len()) }

// CheckShipments checks the shape of the ShipmentTable.
func (in *Input) CheckShipments() error {
	switch table := in.ShipmentTable(); {
	case table.Len() == 0:
		return fault.Input("there are no shipments")
	case in.Nodes() > geo.MaxPlaces:
		return fault.TooLarge("there are %d stops and ends of shipments; the limit is %d", in.Nodes(), geo.MaxPlaces)
	default:
		return table.checkSizes("shipments")
	}
}
