package gpu

//go:generate go run ./internal/gen .. kernels/go
