package column

import "geotour/vrp/internal/calendar"

// The columns of shipments, beside Service, Priority, Prize, Skills and the demands.
var (
	From = named("from fromid origin originid source pickupstop pickupid firstordername pickup", nil)
	To   = named("to toid destination destinationid target deliverystop deliveryid secondordername delivery", nil)

	PickupWindow    = namedTime("pickupwindow pickupwindows pickuptimewindow pickuptimewindows")
	PickupOpens     = namedTime("pickupwindowstart pickupstart pickupearliest earliestpickup")
	PickupCloses    = namedTime("pickupwindowend pickupend pickuplatest latestpickup")
	DeliveryWindow  = namedTime("deliverywindow deliverywindows deliverytimewindow deliverytimewindows")
	DeliveryOpens   = namedTime("deliverywindowstart deliverystart deliveryearliest earliestdelivery")
	DeliveryCloses  = namedTime("deliverywindowend deliveryend deliverylatest latestdelivery")
	PickupService   = named("pickupservice pickupservicetime", calendar.Units)
	DeliveryService = named("deliveryservice deliveryservicetime", calendar.Units)
	MaxRide         = named("maxride maxridetime maxtransittime", calendar.Units)
)

var shipmentTimes = []Heading{
	PickupWindow, PickupOpens, PickupCloses, DeliveryWindow, DeliveryOpens, DeliveryCloses, PickupService,
	DeliveryService, MaxRide,
}

// ShipmentNumbers are those that may hold numbers, beside the demands.
var ShipmentNumbers = append([]Heading{Service, Priority, Prize}, shipmentTimes...)
