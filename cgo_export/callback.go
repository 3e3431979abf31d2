package main

// #include <math.h>
// #include "geotour.h"
//
// typedef struct { double cost; int32_t status; } answer;
//
// static answer call_decoder(geotour_decoder decode, uintptr_t data, float *keys, int32_t n) {
//     answer a = {NAN, 0};
//     a.status = decode((void *)data, keys, n, &a.cost);
//     return a;
// }
import "C"

import "fmt"

// callback makes a Go decoder of a C one. Data stays a number, as it need not be a pointer that Go may hold.
func callback(decode C.geotour_decoder, data uintptr) func(int, []float32) (float64, error) {
	if decode == nil {
		return nil
	}
	return func(_ int, keys []float32) (float64, error) {
		answer := C.call_decoder(decode, C.uintptr_t(data), (*C.float)(&keys[0]), C.int32_t(len(keys)))
		if answer.status != 0 {
			return 0, fmt.Errorf("status %d", answer.status)
		}
		return float64(answer.cost), nil
	}
}
