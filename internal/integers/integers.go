// Package integers has the type of costs, and the arithmetic on whole numbers that Go lacks.
package integers

// Cost is a length in whole steps. Users know it as geo.Cost.
type Cost int64

// OneIf returns 1 for true and 0 for false. It compiles without a branch.
func OneIf[T int | int32 | int64](holds bool) T {
	if holds {
		return 1
	}
	return 0
}

// CeilDiv returns how many parts of a size it takes to hold a count.
func CeilDiv[T int | int32 | int64](count, size T) T { return (count + size - 1) / size }

// Below returns the numbers from 0 up to, but without, n.
func Below[T int | int32](n int) []T {
	all := make([]T, n)
	for k := range all {
		all[k] = T(k)
	}
	return all
}
