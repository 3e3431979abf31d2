package build

import (
	"fmt"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
)

// mostSkills bounds the memory that each stop's set takes.
const mostSkills = 4096

// skills numbers them as they are met. Letter case does not count.
type skills struct {
	names   []string
	numbers map[string]int
}

func skillRule() rule {
	s := &skills{numbers: map[string]int{}}
	return rule{
		options: map[vrp.Features]string{vrp.Skills: "skills, skills-field"},
		steps:   steps{onOptions: s.readOption, onStops: s.readStops},
		fleetColumns: []fleetColumn{{heading: column.Skills, role: "skills", option: "skills",
			read: func(v *vehicle, c cell) (err error) {
				v.spec.Skills, err = s.parse(c.text)
				return err
			}}},
		wordings: map[vrp.Reason]wording{vrp.Unskilled: {
			heading: "has stops that need a skill which its vehicle lacks: ",
			broken:  func(b breach) string { return fmt.Sprintf("%s (%q)", b.nameAt(b.at+1), s.lacking(b)) },
			obstacle: func(b breach) string {
				return fmt.Sprintf("it needs the skill %q, which the vehicle lacks", s.lacking(b))
			},
		}},
	}
}

func (s *skills) parse(list string) (set vrp.SkillSet, err error) {
	for _, name := range column.Items(list) {
		key := strings.ToLower(name)
		if _, isKnown := s.numbers[key]; !isKnown {
			s.numbers[key] = len(s.names)
			s.names = append(s.names, name)
		}
		if len(s.names) > mostSkills {
			return nil, fmt.Errorf("takes the skills past the limit of %d", mostSkills)
		}
		set = set.With(s.numbers[key])
	}
	return set, nil
}

func (s *skills) readOption(r *reader) (err error) {
	if r.usual.spec.Skills, err = s.parse(r.options.Skills); err != nil {
		return fault.Input("option skills: it %w", err)
	}
	return nil
}

func (s *skills) readStops(r *reader) error {
	stops, vehiclesHaveSkills := r.columns.Stops, s.names != nil
	c, _, err := stops.Pick(column.Skills, "skills-field", r.options.SkillsField)
	if err != nil || c == nil {
		return err
	}
	stops.Take(c, "skills")
	needs, isNeeded := make([]vrp.SkillSet, r.places.Len()), false
	for place, row := range r.places.Stops(r.Depots) {
		if needs[place], err = s.parse(c.Value(row)); err != nil {
			return stops.BadCell(c, row, err)
		}
		isNeeded = isNeeded || needs[place] != nil
	}
	if isNeeded && !vehiclesHaveSkills {
		return fault.Input("column %q asks for skills, and no vehicle has any; give the option skills or a fleet with "+
			"such a column, or set it aside with the option ignore", c.Name)
	}
	if isNeeded {
		r.byPlace.Skills = needs
	}
	return nil
}

func (s *skills) lacking(b breach) string {
	return s.names[b.group.spec.Skills.FirstMissing(b.Full.Fleet.Skills[b.stops[b.at]])]
}
