//go:build !cuda

package gpu

import "errors"

func listCUDA() ([]Device, error) {
	return nil, errors.New("this build of geotour has no CUDA support")
}

func newCUDADriver(int) driver { return nil }
