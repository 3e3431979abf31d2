//go:build !linux

package backend

func mapZeros(size int) ([]byte, error) { return make([]byte, size), nil }

func unmap([]byte) {}
