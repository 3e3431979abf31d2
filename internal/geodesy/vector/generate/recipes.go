package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// These follow geodesy/recipe.go, function for function.

const (
	meanRadius         = 6371008.8
	equatorialRadius   = 6378137.0
	flattening         = 1 / 298.257223563
	polarRadius        = equatorialRadius * (1 - flattening)
	secondEccentricity = flattening * (2 - flattening) / ((1 - flattening) * (1 - flattening))
	farHavercos        = 0.05
	antipodalHavercos  = 0.0005
)

func (m *machine) square(x value) value { return m.mul(x, x) }

// squares returns the sum of the squares of the sites' first numbers, once combined.
func (m *machine) squares(numbers int, combine func(x, y value) value) value {
	sum := m.square(combine(m.from(numbers-1), m.to(numbers-1)))
	for k := numbers - 2; k >= 0; k-- {
		x := combine(m.from(k), m.to(k))
		sum = m.fma(x, x, sum)
	}
	return sum
}

func (m *machine) plane() {
	m.each(func() { m.result(m.sqrt(m.squares(2, m.sub))) })
}

func (m *machine) sphere() {
	m.each(func() {
		angle, _ := m.centralAngle(m.squares(3, m.sub), m.squares(3, m.add))
		m.result(m.mul(angle, meanRadius))
	})
}

func (m *machine) centralAngle(hav, havercos value) (angle, sin value) {
	root := m.sqrt(m.mul(hav, havercos))
	sin = m.add(root, root)
	acute := m.mul(sin, m.angleOverSine(m.min(hav, havercos)))
	return m.choose(m.less(havercos, hav), m.sub(math.Pi, acute), acute), sin
}

func (m *machine) angleOverSine(x value) value {
	xx := m.square(x)
	even := m.horner(xx, -60.06726930165159, -60.07894261839651, -10.81802005549862, -0.19938637868064174,
		0.33571688570960684, 0.4063396689372385, 0.5333333322326496, 1)
	odd := m.horner(xx, 22.03778515929445, 77.9569896542099, 31.319196132682087, 3.0798325571784213,
		0.38048123022043506, 0.3696982709390477, 0.4571430206136645, 0.666666666667891)
	return m.fma(odd, x, even)
}

// geodesics holds the span and the arc of every pair. Working through them in several short loops lets
// the processor overlap one vector's long chain of steps with the next one's.
type geodesics struct {
	*machine
	hav, havercos, cosines, sines, sinHalf, cosHalf func() operand.Mem
	angle, sin, cos, sinNode, cosNode2, mid         func() operand.Mem
	firstHavercos, lead, lack, slope, cross, bent   func() operand.Mem
}

func (m *machine) ellipsoid() {
	c := m.column
	g := geodesics{m, c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c()}
	m.each(g.between)
	m.each(func() { m.store(g.findArc(g.sinHalf(), g.cosHalf()), g.firstHavercos()) })
	m.each(g.findLack)
	m.each(func() {
		lead := m.div(g.lack(), g.slope())
		m.store(lead, g.lead())
		g.findArc(g.turned(lead))
	})
	m.each(g.findLack)
	m.each(func() {
		far := m.less(g.firstHavercos(), farHavercos)
		m.ifAny(far, func() { // the other lanes keep their lead, and so their bits
			lead := m.choose(far, m.add(g.lead(), m.div(g.lack(), g.slope())), g.lead())
			m.store(lead, g.lead())
			g.findArc(g.turned(lead))
			g.findLack()
		})
	})
	m.each(func() {
		length, antipodal := g.length(), m.less(g.firstHavercos(), antipodalHavercos)
		build.ORL(m.bitsOf(antipodal), m.marked)
		m.result(m.choose(antipodal, -1.0, length))
	})
}

func (g geodesics) between() {
	dSin, sSin, dCos2 := g.sub(g.from(0), g.to(0)), g.add(g.from(0), g.to(0)), g.square(g.sub(g.from(1), g.to(1)))
	g.store(g.fma(dSin, dSin, dCos2), g.hav())
	g.store(g.fma(sSin, sSin, dCos2), g.havercos())
	g.store(g.mul(g.mul(g.from(1), g.to(1)), 4.0), g.cosines())
	g.store(g.mul(g.mul(g.from(0), g.to(0)), 8.0), g.sines())
	g.store(g.abs(g.sub(g.mul(g.from(2), g.to(3)), g.mul(g.from(3), g.to(2)))), g.sinHalf())
	g.store(g.abs(g.add(g.mul(g.from(3), g.to(3)), g.mul(g.from(2), g.to(2)))), g.cosHalf())
	g.store(0.0, g.lead())
}

func (g geodesics) turned(lead value) (sin, cos value) {
	e := g.mul(lead, 0.5)
	ee := g.square(e)
	sinE, cosE := g.mul(e, g.horner(ee, 1.0/120, -1.0/6, 1)), g.horner(ee, 1.0/24, -0.5, 1)
	return g.fma(g.sinHalf(), cosE, g.mul(sinE, g.cosHalf())), g.fms(g.cosHalf(), cosE, g.mul(sinE, g.sinHalf()))
}

// findArc is the first half of span.try.
func (g geodesics) findArc(sinTurned, cosTurned value) (havercos value) {
	sin, cos := g.register(sinTurned), g.register(cosTurned)
	across, along := g.mul(sin, g.cosines()), g.mul(cos, g.cosines())
	g.store(g.mul(g.mul(across, cos), 2.0), g.cross())
	g.store(g.fms(along, cos, g.mul(across, sin)), g.bent())
	hav, havercos := g.fma(across, sin, g.hav()), g.fma(along, cos, g.havercos())
	angle, sinAngle := g.centralAngle(hav, havercos)
	g.store(angle, g.angle())
	g.store(sinAngle, g.sin())
	g.store(g.sub(havercos, hav), g.cos())
	return havercos
}

// findLack is the second half of span.try, with arc.lead.
func (g geodesics) findLack() {
	inverse := g.div(1.0, g.add(g.sin(), 1e-100))
	sinNode := g.mul(inverse, g.cross())
	sinNode2 := g.square(sinNode)
	cosNode2 := g.sub(1.0, sinNode2)
	mid := g.fms(g.cos(), cosNode2, g.sines())
	bend := g.fnma(g.cos(), sinNode2, g.bent())
	g.store(g.fma(-flattening, g.fma(g.mul(inverse, g.angle()), bend, sinNode2), 1.0), g.slope())
	k := g.horner(cosNode2, -3*flattening*flattening/16, flattening*(1+flattening)/4)
	series := g.fma(g.mul(k, g.sin()), g.fma(k, g.wave(mid, cosNode2), mid), g.angle())
	lead := g.mul(g.mul(g.fnma(k, cosNode2, 1.0), g.mul(sinNode, flattening)), series)
	g.store(g.sub(lead, g.lead()), g.lack())
	g.store(sinNode, g.sinNode())
	g.store(cosNode2, g.cosNode2())
	g.store(mid, g.mid())
}

func (g geodesics) wave(mid, cosNode2 value) value {
	return g.mul(g.fms(g.add(mid, mid), mid, g.square(cosNode2)), g.cos())
}

func (g geodesics) length() value {
	sin, mid, cosNode2 := g.register(g.sin()), g.register(g.mid()), g.register(g.cosNode2())
	u := g.mul(cosNode2, secondEccentricity)
	a := g.horner(u, -175.0/16384, 5.0/256, -3.0/64, 0.25, 1)
	b := g.mul(g.horner(u, -47.0/1024, 37.0/512, -0.125, 0.25), secondEccentricity)
	third := g.mul(g.mul(mid, g.fma(g.mul(sin, 4.0), sin, -3.0)),
		g.fma(g.mul(mid, 4.0), mid, g.mul(g.square(cosNode2), -3.0)))
	series := g.fma(g.mul(b, 0.25), g.fma(g.mul(b, -1.0/6), third, g.wave(mid, cosNode2)), mid)
	return g.fma(g.mul(a, polarRadius), g.fnma(g.mul(b, sin), series, g.angle()),
		g.mul(g.mul(g.sinNode(), equatorialRadius), g.lack()))
}
