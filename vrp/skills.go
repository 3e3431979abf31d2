package vrp

import "math/bits"

// SkillSet has a bit for each skill, 64 to a word.
type SkillSet []uint64

// With returns the set with one more skill, and may change it.
func (s SkillSet) With(skill int) SkillSet {
	s = append(s, make(SkillSet, max(skill/64+1-len(s), 0))...)
	s[skill/64] |= 1 << (skill % 64)
	return s
}

// FirstMissing returns the first of some skills that the set lacks, or -1.
func (s SkillSet) FirstMissing(needed SkillSet) int {
	for word, missing := range needed {
		if word < len(s) {
			missing &^= s[word]
		}
		if missing != 0 {
			return 64*word + bits.TrailingZeros64(missing)
		}
	}
	return -1
}

func (e *RouteEval) checkSkills(r walk) {
	for k, needs := range valuesOn(r, r.fleet.Skills) {
		e.violateIf(r.vehicle.Skills.FirstMissing(needs) >= 0, Unskilled, k)
	}
}
