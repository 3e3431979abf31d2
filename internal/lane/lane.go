// Package lane lets one Go function run on a core and, translated by gpu/internal/gen, on a group of a card's threads.
//
// The lanes of a group run each statement together and hold the same values. They part only inside
//
//	for k := range lane.Each(n) { ... }
//	for k := range lane.InStep(n) { ... }
//	if lane.IsFirst() { ... }
//
// after which each may hold its own values, until a function of this package combines them. Those have to be called
// by all lanes together. On the host a group has one lane, so they all cost nothing. OpenCL may give a CPU groups
// of one lane too, and runs the code for Count > 1 on them.
package lane

// Integer is what lanes can exchange.
type Integer interface {
	~int32 | ~uint32 | ~int64 | ~uint64
}

// Each shares the numbers up to n out among the lanes. A lane gets its own in rising order, and a break ends only
// those.
func Each(n int32) int32 { return n }

// InStep is Each for a loop that calls RunningSum or RunningMax in every turn. Spare lanes repeat the last number.
func InStep(n int32) int32 { return n }

// RunningSum adds the value of a turn of InStep to a sum, and returns that as it is after this turn.
func RunningSum[T ~int32 | ~int64](sum *T, value T) T {
	*sum += value
	return *sum
}

// RunningMax is RunningSum for a maximum.
func RunningMax[T ~int32 | ~int64](highest *T, value T) T {
	*highest = max(*highest, value)
	return *highest
}

// IsFirst lets one lane do the work, while the others wait.
func IsFirst() bool { return true }

// Index returns the lane's number in its group.
func Index() int32 { return 0 }

// Sum adds the values of all lanes.
func Sum[T Integer](value T) T { return value }

// Min returns the least value of all lanes.
func Min[T ~int32 | ~int64](value T) T { return value }

// Any reports whether something holds for any lane.
func Any(holds bool) bool { return holds }

// From returns the value of another lane, modulo Count.
func From[T Integer](value T, _ int32) T { return value }

// Add adds to a total that other groups may be adding to. On the host, the caller keeps other threads away.
func Add[T ~int32 | ~int64](total *T, more T) { *total += more }

// Raise is Add for a maximum of values that are not negative.
func Raise(highest *int64, value int64) { *highest = max(*highest, value) }
