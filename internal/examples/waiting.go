package examples

import (
	_ "embed" // for the PTX

	"geotour/backend"
	"geotour/brkga"
)

//go:embed waiting.ptx
var waitingPTX string

// LeastWaiting asks for the order in which to visit customers from place 0, so that the sum of their waiting
// times is least. Minutes holds the times between all places, row by row; customer k is place k+1.
// Kernel twin: waiting.cu.
func LeastWaiting(customers int, minutes []int32) brkga.Problem {
	sorters := make([]brkga.Sorter, backend.Cores())
	return brkga.Problem{
		Keys: customers,
		Decode: func(thread int, keys []float32) (float64, error) {
			waited, from := int64(0), 0
			for k, customer := range sorters[thread].Order(keys) {
				to := int(customer) + 1
				// Everyone not yet served waits for this leg.
				waited += int64(customers-k) * int64(minutes[from*(customers+1)+to])
				from = to
			}
			return float64(waited), nil
		},
		Kernel: &brkga.Kernel{PTX: waitingPTX, Data: asBytes(minutes), Scratch: 8 * customers},
	}
}
