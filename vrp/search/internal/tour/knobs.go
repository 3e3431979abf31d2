package tour

import (
	"os"
	"strconv"
)

func knob(name string, usual float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return v
	}
	return usual
}

var (
	kMembers = int(knob("P", 0))
	kHeat    = knob("HEAT", 0)
	kGens    = int(knob("GENS", 0))
	kTrace   = knob("TRACE", 0) > 0
	kShare   = knob("SHARE", 0.13)
)
