package calibrate

import (
	"slices"

	"geotour/backend"
)

// Scaling is a workload's speed-up against threads.
type Scaling struct {
	Name string `json:"name"`
	// SerialShare is the one with which Amdahl's law fits the times best.
	SerialShare float64        `json:"serial_share"`
	Points      []ScalingPoint `json:"points"`
}

// ScalingPoint is the time with so many threads.
type ScalingPoint struct {
	Threads int     `json:"threads"`
	Seconds float64 `json:"seconds"`
	SpeedUp float64 `json:"speed_up"`
	Amdahl  float64 `json:"amdahl"` // the speed-up by the law
}

// Amdahl returns the speed-up that the law gives for so many threads.
func (s Scaling) Amdahl(threads float64) float64 {
	return 1 / (s.SerialShare + (1-s.SerialShare)/threads)
}

func (c *calibration) scalingSteps() (steps []func() error) {
	if c.Threads == 1 || !slices.Contains(c.Backends, backend.MCPU) {
		return nil
	}
	p := Defaults
	p.Intervals, p.Steps = p.Intervals/10, p.Steps/10
	sieve := countTask("sieve", Sieve, p.SieveBelow/2, largestCount)
	for _, t := range []task{sieve, integralTask[float64](p, 0), waveTask[float64](p.Scheme, 0)} {
		steps = append(steps, func() error {
			s := Scaling{Name: t.name}
			for doubling := 1; doubling < 2*c.Threads; doubling *= 2 {
				threads := min(doubling, c.Threads)
				result, err := c.time(t, backend.MCPU, threads)
				if err != nil {
					return err
				}
				s.Points = append(s.Points, ScalingPoint{Threads: threads, Seconds: result.Seconds})
			}
			s.fit()
			c.Scaling = append(c.Scaling, s)
			return nil
		})
	}
	return steps
}

// fit finds the share s by least squares of the relative errors, from t(p)/t(1) − 1/p = s (1 − 1/p).
func (s *Scaling) fit() {
	var products, squares float64
	for _, p := range s.Points {
		ideal, measured := 1/float64(p.Threads), p.Seconds/s.Points[0].Seconds
		slope := (1 - ideal) / measured
		products += slope * (measured - ideal) / measured
		squares += slope * slope
	}
	s.SerialShare = min(max(products/squares, 0), 1)
	for k, p := range s.Points {
		s.Points[k].SpeedUp = s.Points[0].Seconds / p.Seconds
		s.Points[k].Amdahl = s.Amdahl(float64(p.Threads))
	}
}
