package timetable

import "slices"

// unbounded is a difference without a bound. Two of them can be added.
const unbounded Time = 1 << 60

// zone is the values that a few variables can take together, as bounds on their differences (after Dill, 1989). Each
// variable has a slot. That in slot 0 is zero.
type zone struct {
	size int
	// bounds[i*size+j] is the most by which variable i can exceed variable j.
	bounds  []Time
	isEmpty bool
	log     *constraints // may be nil
}

func newZone(size int) zone {
	z := zone{size: size, bounds: slices.Repeat([]Time{unbounded}, size*size)}
	for i := range size {
		z.bounds[i*size+i] = 0
	}
	return z
}

// most returns the greatest value of variable i less variable j.
func (z *zone) most(i, j int) Time { return z.bounds[i*z.size+j] }

// least returns the lowest value of variable i less variable j.
func (z *zone) least(i, j int) Time { return -z.most(j, i) }

// atMost keeps the values for which variable i less variable j is at most some time.
func (z *zone) atMost(i, j int, most Time) {
	if z.isEmpty || most >= z.most(i, j) {
		return
	}
	if z.isEmpty = most < z.least(i, j); z.isEmpty {
		return
	}
	z.log.add(i, j, most)
	onward := z.bounds[j*z.size:][:z.size]
	for from := range z.size {
		row := z.bounds[from*z.size:][:z.size]
		if row[i] == unbounded || row[i]+most >= row[j] {
			continue
		}
		toJ := row[i] + most
		for to, bound := range onward {
			if bound < unbounded {
				row[to] = min(row[to], toJ+bound)
			}
		}
	}
}

func (z *zone) atLeast(i, j int, least Time) { z.atMost(j, i, -least) }

func (z *zone) between(i, j int, w Window) {
	z.atLeast(i, j, w.Opens)
	z.atMost(i, j, w.Closes)
}

// renew puts a variable without bounds into a slot.
func (z *zone) renew(i int) {
	for other := range z.size {
		z.bounds[i*z.size+other], z.bounds[other*z.size+i] = unbounded, unbounded
	}
	z.bounds[i*z.size+i] = 0
	z.log.renew(i)
}

// set puts a variable into a slot that exceeds variable j by so much.
func (z *zone) set(i, j int, more Time) {
	z.renew(i)
	z.between(i, j, Window{Opens: more, Closes: more})
}

// pass puts a variable into a slot that exceeds the one there by so much at least.
func (z *zone) pass(i int, time Time) {
	for other := range z.size {
		if bound := &z.bounds[other*z.size+i]; *bound < unbounded {
			*bound -= time
		}
		z.bounds[i*z.size+other] = unbounded
	}
	z.bounds[i*z.size+i] = 0
	z.log.pass(i, time)
}

// recede puts a variable into a slot that is no higher than the one there.
func (z *zone) recede(i int) {
	for other := range z.size {
		if other != i {
			z.bounds[other*z.size+i] = unbounded
		}
	}
	z.log.recede(i)
}

// constraints are all that a zone has been told, of all variables that it has had. A nil one notes nothing.
type constraints struct {
	inSlot    []int
	variables int
	all       []constraint
}

// constraint says that one variable exceeds another by so much at most.
type constraint struct {
	high, low int
	most      Time
}

func (c *constraints) add(i, j int, most Time) {
	if c != nil {
		c.all = append(c.all, constraint{high: c.inSlot[i], low: c.inSlot[j], most: most})
	}
}

func (c *constraints) renew(i int) {
	if c != nil {
		c.variables++
		c.inSlot[i] = c.variables
	}
}

func (c *constraints) pass(i int, time Time) {
	if c != nil {
		before := c.inSlot[i]
		c.renew(i)
		c.all = append(c.all, constraint{high: before, low: c.inSlot[i], most: -time})
	}
}

func (c *constraints) recede(i int) {
	if c != nil {
		before := c.inSlot[i]
		c.renew(i)
		c.all = append(c.all, constraint{high: c.inSlot[i], low: before})
	}
}

// fix holds a variable at a value.
func (c *constraints) fix(variable int, value Time) {
	c.all = append(c.all, constraint{high: variable, most: value}, constraint{low: variable, most: -value})
}

// solve gives each variable its highest value, or its lowest (after Bellman and Ford).
func (c *constraints) solve(highest bool) []Time {
	values := slices.Repeat([]Time{unbounded}, c.variables+1)
	values[0] = 0
	for hasChanged := true; hasChanged; slices.Reverse(c.all) {
		hasChanged = false
		for _, one := range c.all {
			to, from := one.low, one.high
			if highest {
				to, from = from, to
			}
			if values[from] < unbounded && values[from]+one.most < values[to] {
				values[to], hasChanged = values[from]+one.most, true
			}
		}
	}
	for k := 0; k < len(values) && !highest; k++ {
		values[k] = -values[k]
	}
	return values
}
