package vector

import "golang.org/x/sys/cpu"

// Sets returns those that this processor runs, the fastest first.
func Sets() (sets []Set) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, Set{"AVX-512", ellipsoidAVX512, sphereAVX512, planeAVX512, earthEstimatesAVX2, planeEstimatesAVX2})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, Set{"AVX2", ellipsoidAVX2, sphereAVX2, planeAVX2, earthEstimatesAVX2, planeEstimatesAVX2})
	}
	return sets
}
