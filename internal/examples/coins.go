// Package examples holds decoders to read and copy. Those with a .cu file beside them also run on the GPU.
package examples

import (
	_ "embed" // for the PTX
	"encoding/binary"
	"math"

	"geotour/brkga"
)

//go:embed coins.ptx
var coinsPTX string

// Change is an amount to pay with the fewest coins, whose values fall.
type Change struct {
	Amount int32
	Values []int32
}

// Problem has a key for each value.
func (c Change) Problem() brkga.Problem {
	return brkga.Problem{
		Keys:   len(c.Values),
		Decode: func(_ int, keys []float32) (float64, error) { return c.Pay(keys, func(_, _ int32) {}), nil },
		Kernel: &brkga.Kernel{PTX: coinsPTX, Data: asBytes(append([]int32{c.Amount}, c.Values...))},
	}
}

// Pay lets each key say how many to take of the coins that still fit; the last value takes all that fit.
// It returns the number of coins, which is infinite if something is left to pay. Kernel twin: coins.cu.
func (c Change) Pay(keys []float32, take func(value, count int32)) float64 {
	left, coins := c.Amount, int32(0)
	for k, value := range c.Values {
		count := left / value
		if k < len(keys)-1 {
			count = int32(keys[k] * float32(count+1))
		}
		take(value, count)
		left, coins = left-count*value, coins+count
	}
	if left > 0 {
		return math.Inf(1)
	}
	return float64(coins)
}

func asBytes(numbers []int32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // fails only for types of no fixed size
	return data
}
