// Package stored numbers the layouts of geotour's own files.
package stored

// The key plan_format of a plan as JSON or GeoJSON. Further keys leave it alone; it rises only for plans that earlier
// releases would misread.
const (
	FirstPlanFormat = 1
	PlanFormat      = 2 // with shipments or reloads
)
