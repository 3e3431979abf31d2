// Package stored numbers the layouts of geotour's own files.
package stored

// PlanFormat is the key plan_format of a plan as JSON or GeoJSON. Further keys leave it as it is; it rises only
// with a change that earlier releases would misread.
const PlanFormat = 1
