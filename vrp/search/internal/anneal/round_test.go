package anneal

import "testing"

func TestProbesDifferAsFarAsTheRoutesGo(t *testing.T) {
	for count := int32(1); count < 200; count++ {
		seen := map[int32]bool{}
		for k := range min(count, Probes) {
			route := Probe(count-1, k, count)
			if route < 0 || route >= count || seen[route] {
				t.Fatalf("probe %d of %d routes is %d, after %v", k, count, route, seen)
			}
			seen[route] = true
		}
	}
}
