//go:build !amd64

package calibrate

func (*rows[T]) stepVectors(*weights[T]) int { return 0 }
