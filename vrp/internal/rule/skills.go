package rule

import "geotour/vrp"

// skills has so many words for what each stop needs, and for what each vehicle lacks.
type skills struct {
	words        int32
	needs, lacks []uint64
}

func (r *Rules) readSkills(f *vrp.Fleet) {
	for _, needs := range f.Skills {
		r.words = max(r.words, int32(len(needs)))
	}
	r.needs = make([]uint64, len(r.Places)*int(r.words))
	r.lacks = make([]uint64, r.VehicleCount*r.words)
	for stop := int32(0); r.words > 0 && stop < r.Stops; stop++ {
		copy(r.needs[stop*r.words:], f.Skills[r.Places[stop]])
	}
	for k, v := range f.Vehicles {
		copy(r.lacks[int32(k)*r.words:][:r.words], v.Skills)
	}
	for k := range r.lacks {
		r.lacks[k] = ^r.lacks[k]
	}
}

func (s *skills) isSkilled(v *Vehicle, stop int32) bool {
	for word := range s.words {
		if s.needs[stop*s.words+word]&s.lacks[v.Number*s.words+word] != 0 {
			return false
		}
	}
	return true
}
