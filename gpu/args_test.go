package gpu

import (
	"math"
	"slices"
	"testing"
)

func TestEachArgumentBecomesOneWord(t *testing.T) {
	type load int64
	args := Args{int32(-1), load(7), uint64(math.MaxUint64), true, false, Args{1.0, float32(2)}, Slice[int32]{address: 64}.From(2)}
	want := []int64{-1, 7, -1, 1, 0, 0x3ff << 52, 0x400 << 52, 64 + 2*4}
	if got := args.appendWords(nil); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
