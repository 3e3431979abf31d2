package site

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/option"
)

// Measure says how legs are measured, and in which units.
type Measure struct {
	Metric   geo.Metric
	Rounding geo.Rounding
	Unit     geo.Unit // of the results
	// TableUnit is that of a cost table, where known, and TimesUnit that of a cost that is travel time.
	TableUnit, TimesUnit geo.Unit
	// HasTablesUnit says that Unit is the table's, as the options name none.
	HasTablesUnit bool
	// HasLengths says that the legs can be put into a unit of length.
	HasLengths bool
	// MetresPerCost is the length of the unit in which legs are measured: a table's, the plane's or the metre.
	MetresPerCost float64
}

func newMeasure(in *input.Input, o *option.Options) (Measure, error) {
	m := Measure{Metric: o.Metric, Unit: o.Unit, TimesUnit: geo.Minutes, HasLengths: true}
	if err := m.settleTable(in, o); err != nil {
		return m, err
	}
	if in.Stated.Rounding != "" {
		if m.Metric = cmp.Or(o.Metric, geo.Plane); m.Metric != geo.Plane {
			return m, fault.Input("option metric: the file's points lie on a plane, so %s does not apply", m.Metric)
		}
	}
	m.Metric = cmp.Or(m.Metric, geo.WGS84)
	if m.Metric != geo.Plane && cmp.Or(o.Rounding, geo.RoundNone) != geo.RoundNone {
		return m, fault.Input("option rounding: %s applies to the plane metric only", o.Rounding)
	}
	m.Rounding = cmp.Or(o.Rounding, in.Stated.Rounding)
	m.MetresPerCost = m.TableUnit.Metres()
	if in.Table == nil && m.Metric == geo.Plane {
		m.Unit = cmp.Or(m.Unit, geo.Unscaled)
		m.MetresPerCost = cmp.Or(in.PlaneUnit, 1)
	}
	m.Unit = cmp.Or(m.Unit, geo.Kilometres)
	return m, nil
}

// settleTable fixes the units of a cost table, and that of the results.
func (m *Measure) settleTable(in *input.Input, o *option.Options) error {
	length, time, err := o.CostUnits()
	switch legend := in.Legend; {
	case err != nil:
		return err
	case in.Table == nil && o.CostUnit != nil:
		return fault.Input("option cost-unit needs a cost table, named by the option costs")
	case in.Table == nil:
		return nil
	case legend.Times != nil:
		m.TableUnit, m.TimesUnit = cmp.Or(length, legend.Unit), cmp.Or(time, legend.TimesUnit)
		if m.TimesUnit.Minutes() == 0 || m.TableUnit.Minutes() > 0 || legend.Times.Len() != in.Table.Len() {
			return fault.Input("the times beside a table of lengths need as many places, and a unit of time")
		}
	case length != "" && time != "":
		return fault.Input("option cost-unit: the table has one column of costs, so give either %s or %s", length, time)
	default:
		m.TableUnit = cmp.Or(length, time, legend.Unit)
	}
	switch m.HasLengths = m.TableUnit != "" && m.TableUnit.Minutes() == 0; {
	case m.HasLengths:
		m.HasTablesUnit = o.Unit == ""
		m.Unit = cmp.Or(o.Unit, m.TableUnit)
	case o.Unit != "" && !slices.Contains(o.CostUnit, option.OwnUnit):
		return m.NoLengths("option unit is "+string(o.Unit), "keep its own unit by the option cost-unit as own")
	default:
		m.Unit = cmp.Or(m.TableUnit, geo.Unscaled)
	}
	return nil
}

// NoLengths explains why something that has a unit of length does not go with the cost table.
func (m *Measure) NoLengths(what, otherwise string) error {
	lack := "names no unit; give the option cost-unit, such as km or m"
	if m.TableUnit != "" {
		lack = fmt.Sprintf("holds times in %s and no lengths; give it a column of lengths", m.TableUnit)
	}
	return fault.Input("%s, but the cost table %s, or %s", what, lack, otherwise)
}

// IsRounded reports whether distances are rounded as a benchmark's are.
func (m *Measure) IsRounded() bool { return cmp.Or(m.Rounding, geo.RoundNone) != geo.RoundNone }

// MetresPerUnit returns the length of one unit of the results.
func (m *Measure) MetresPerUnit() float64 {
	if m.Unit == geo.Unscaled {
		return m.MetresPerCost
	}
	return m.Unit.Metres()
}

// CostsPerUnit returns how many of the units in which legs are measured make one unit of the results.
func (m *Measure) CostsPerUnit() float64 { return m.MetresPerUnit() / m.MetresPerCost }

// StepsPerUnit returns the steps of some costs in one unit of the results.
func (m *Measure) StepsPerUnit(costs geo.Costs) float64 { return costs.Scale() * m.CostsPerUnit() }

// LimitInSteps rounds a limit down, but not by what the conversion from decimals has lost.
func LimitInSteps[T ~int64](steps float64) T {
	const lostShare = 1e-14
	return T(min(math.Floor(steps+min(steps*lostShare, 0.5)), vrp.Unlimited))
}
