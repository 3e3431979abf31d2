package brkga

import "geotour/internal/splitmix"

// stream returns numbers that depend on the seed, the generation and the individual alone.
func (sh *shape) stream(generation int64, population, slot int) splitmix.Random {
	return splitmix.Stream(sh.seed, generation, int64(population)<<32+int64(slot))
}

// parents returns the ranks of an elite individual and of one of the others. Kernel twin: brkga_breed, as
// for all in this file.
func (sh *shape) parents(r splitmix.Random) (elite, other int) {
	bits := r.At(0)
	return int(bits >> 32 * uint64(sh.elite) >> 32), sh.elite + int(uint64(uint32(bits))*uint64(sh.size-sh.elite)>>32)
}

// draw makes a mutant. A key has 24 random bits, which a float32 holds exactly.
func draw(r splitmix.Random, keys []float32) {
	var bits uint64
	for k := range keys {
		if k%2 == 0 {
			bits = r.At(1 + k/2)
		}
		keys[k] = float32(int32(uint32(bits)>>8)) / (1 << 24)
		bits >>= 32
	}
}

// cross makes a child, with 16 random bits for each key. It picks by index, as a branch could not be predicted.
func (sh *shape) cross(r splitmix.Random, elite, other, child []float32) {
	pick := func(bits uint64, elite, other float32) float32 {
		both := [2]float32{other, elite}
		return both[(uint32(uint16(bits))-sh.inheritance)>>31]
	}
	k := 0
	for ; k+4 <= len(child); k += 4 {
		bits, e, o, c := r.At(1+k/4), elite[k:k+4], other[k:k+4], child[k:k+4]
		c[0], c[1] = pick(bits, e[0], o[0]), pick(bits>>16, e[1], o[1])
		c[2], c[3] = pick(bits>>32, e[2], o[2]), pick(bits>>48, e[3], o[3])
	}
	for bits := r.At(1 + k/4); k < len(child); k, bits = k+1, bits>>16 {
		child[k] = pick(bits, elite[k], other[k])
	}
}
