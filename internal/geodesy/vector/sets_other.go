//go:build !amd64

package vector

// Sets returns those that this processor runs, the fastest first.
func Sets() []Set { return nil }
