package splitmix

import "testing"

// The kernels draw the same numbers, and stored seeds depend on them.
func TestNumbersAreSplitMix64(t *testing.T) {
	var moving Random
	for k, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if at, next := Random(0).At(k+1), moving.Next(); at != want || next != uint32(want>>32) {
			t.Errorf("number %d: %x and %x, want %x", k+1, at, next, want)
		}
	}
	if got, want := Stream(0, 1, 5), Random(Random(0xe220a8397b1dcdaf+5).At(0)); got != want {
		t.Errorf("the stream starts at %x, want %x", got, want)
	}
}
