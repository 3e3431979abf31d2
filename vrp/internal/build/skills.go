package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/site"
)

// mostSkills bounds the memory that each stop's set takes.
const mostSkills = 4096

// skills numbers them as they are met. Letter case does not count.
type skills struct {
	names   []string
	numbers map[string]int
	// causes says, for the skills that stand for other rules, why a place needs one.
	causes map[int]func(site.Place) string
}

func skillRule() rule {
	s := &skills{numbers: map[string]int{}, causes: map[int]func(site.Place) string{}}
	return rule{
		options: map[vrp.Features]string{vrp.Skills: "skills, skills-field, requires"},
		steps:   steps{onOptions: s.readOption, onStops: s.readStops},
		fleetColumns: []fleetColumn{{heading: column.Skills, role: "skills", option: "skills",
			read: func(v *vehicle, c cell) (err error) {
				v.spec.Skills, err = s.parse(nil, c.text)
				return err
			}}},
		wordings: map[vrp.Reason]wording{vrp.Unskilled: {
			heading:  "has stops that do not suit its vehicle: ",
			broken:   func(b breach) string { return fmt.Sprintf("%s (%s)", b.nameAt(b.at+1), s.cause(b)) },
			obstacle: s.obstacle,
		}},
	}
}

// add returns a new skill. Without a cause, it has a name.
func (s *skills) add(cause func(site.Place) string) (skill int, err error) {
	if skill = len(s.names); skill == mostSkills {
		return 0, fmt.Errorf("takes the skills past the limit of %d", mostSkills)
	}
	s.names, s.causes[skill] = append(s.names, ""), cause
	return skill, nil
}

// parse adds a list to a set.
func (s *skills) parse(set vrp.SkillSet, list string) (_ vrp.SkillSet, err error) {
	for _, name := range column.Items(list) {
		skill, isKnown := s.numbers[strings.ToLower(name)]
		if !isKnown {
			if skill, err = s.add(nil); err != nil {
				return nil, err
			}
			s.names[skill], s.numbers[strings.ToLower(name)] = name, skill
		}
		set = set.With(skill)
	}
	return set, nil
}

// need lets a place need one more skill.
func need(f *vrp.Fleet, places *site.Places, place site.Place, skill int) {
	if f.Skills == nil {
		f.Skills = make([]vrp.SkillSet, places.Len())
	}
	f.Skills[place] = slices.Clone(f.Skills[place]).With(skill)
}

func (s *skills) readOption(r *reader) (err error) {
	r.skills = s
	if r.usual.spec.Skills, err = s.parse(nil, r.options.Skills); err != nil {
		return fault.Input("option skills: it %w", err)
	}
	return nil
}

func (s *skills) readStops(r *reader) error {
	stops, vehiclesHaveSkills := r.columns.Stops, s.names != nil
	c, ofShipments, err := r.takeBoth(column.Skills, "skills", r.options.SkillsField)
	if err != nil || cmp.Or(c, ofShipments) == nil {
		return err
	}
	needs := make([]vrp.SkillSet, r.places.Len())
	for place, row := range r.places.Stops(r.Depots) {
		if needs[place], err = s.parse(nil, c.Value(row)); err != nil {
			return stops.BadCell(c, row, err)
		}
	}
	err = r.eachShipmentCell(column.Skills, "skills", func(pickup site.Place, c cell) (err error) {
		needs[pickup], err = s.parse(needs[pickup], c.text)
		return err
	})
	if err != nil || !slices.ContainsFunc(needs, func(set vrp.SkillSet) bool { return set != nil }) {
		return err
	}
	if r.byPlace.Skills = needs; !vehiclesHaveSkills {
		return fault.Input("column %q asks for skills, and no vehicle has any; give the option skills or a fleet with "+
			"such a column, or set it aside with the option ignore", cmp.Or(c, ofShipments).Name)
	}
	return nil
}

func (s *skills) cause(b breach) string {
	stop := b.stops[b.at]
	skill := b.group.spec.Skills.FirstMissing(b.Full.Fleet.Skills[stop])
	if cause := s.causes[skill]; cause != nil {
		return cause(site.Place(stop))
	}
	return fmt.Sprintf("it needs the skill %q, which the vehicle lacks", s.names[skill])
}

func (s *skills) obstacle(b breach) string {
	if len(b.stops) > 1 {
		return "at " + b.Places.Name(site.Place(b.stops[b.at])) + " " + s.cause(b)
	}
	return s.cause(b)
}
