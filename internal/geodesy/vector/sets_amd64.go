package vector

import "golang.org/x/sys/cpu"

// Sets returns those that this processor runs, the fastest first.
func Sets() (sets []Set) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, Set{
			Name: "AVX-512", Ellipsoid: ellipsoidAVX512, Sphere: sphereAVX512, Plane: planeAVX512,
			EarthEstimates: earthEstimatesAVX2, PlaneEstimates: planeEstimatesAVX2,
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, Set{
			Name: "AVX2", Ellipsoid: ellipsoidAVX2, Sphere: sphereAVX2, Plane: planeAVX2,
			EarthEstimates: earthEstimatesAVX2, PlaneEstimates: planeEstimatesAVX2,
		})
	}
	return sets
}
