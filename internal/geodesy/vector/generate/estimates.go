package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These follow Estimate.Between. Their lists are short, so they are for four lanes only.

const siteBytes = 32

// estimator emits a function of the type vector.Estimator. Its body gets the differences in the sites' numbers,
// the scale and the constant, and returns the costs before they are cut to whole numbers.
func (m *machine) estimator(recipe string, numbers int, body func(apart []value, scale, constant value) value) {
	build.TEXT(recipe+m.name, 0,
		"func(from *[4]float64, sites *[4]float64, last int, to []int32, scale, constant float64, out *int64)")
	build.Pragma("noescape")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	from, sites, last, out := load("from"), load("sites"), load("last"), load("out")
	to, final := build.Load(build.Param("to").Base(), build.GP64()), build.Load(build.Param("to").Len(), build.GP64())
	scale, given := m.parameter("scale"), m.parameter("constant")
	origin := make([]value, numbers)
	for k := range origin {
		r := m.fresh()
		build.VBROADCASTSD(operand.Mem{Base: from, Disp: 8 * k}, r)
		origin[k] = r
	}
	at, loop, done := build.GP64(), m.label(), m.label()
	build.SUBQ(operand.U8(4), final)
	build.XORQ(at, at)
	build.Label(loop)
	apart := m.gather(sites, last, operand.Mem{Base: to, Index: at, Scale: 4}, numbers)
	for k := range apart {
		apart[k] = m.sub(origin[k], apart[k])
	}
	m.store(m.truncated(body(apart, scale, given)), operand.Mem{Base: out, Index: at, Scale: 8})
	build.CMPQ(at, final)
	build.JGE(operand.LabelRef(done))
	build.ADDQ(operand.U8(4), at)
	build.CMPQ(at, final)
	build.CMOVQGT(final, at) // the last four may overlap those before
	build.JMP(operand.LabelRef(loop))
	build.Label(done)
	build.VZEROUPPER()
	build.RET()
}

// gather returns the first numbers of the four sites whose indices are listed. It reads no site past the last.
func (m *machine) gather(sites, last reg.Register, listed operand.Mem, numbers int) (columns []value) {
	var site [4]operand.Mem
	for lane := range site {
		index := build.GP64()
		build.MOVL(listed.Offset(4*lane), index.As32())
		build.CMPQ(index, last)
		build.CMOVQHI(last, index)
		build.SHLQ(operand.U8(math.Log2(siteBytes)), index)
		site[lane] = operand.Mem{Base: sites, Index: index, Scale: 1}
	}
	for k := 0; k < numbers; k += 2 {
		even, odd := m.fresh(), m.fresh()
		for lane, pairs := range []reg.VecVirtual{even, odd} {
			build.VMOVUPD(site[lane].Offset(8*k), pairs.AsX())
			build.VINSERTF128(operand.U8(1), site[lane+2].Offset(8*k), pairs, pairs)
		}
		if columns = append(columns, m.binary(build.VUNPCKLPD, even, odd)); k+1 < numbers {
			columns = append(columns, m.binary(build.VUNPCKHPD, even, odd))
		}
	}
	return columns
}

// truncated turns numbers from 0 to 2⁵² into integers, for which AVX2 has no instruction.
func (m *machine) truncated(x value) value {
	const towardsZero, shift = operand.U8(0x0b), float64(1 << 52)
	whole := m.fresh()
	build.VROUNDPD(towardsZero, source(x), whole)
	return m.binary(build.VXORPD, m.add(whole, shift), shift)
}

func (m *machine) planeEstimates(apart []value, scale, offset value) value {
	return m.fma(m.sqrt(m.fma(apart[0], apart[0], m.square(apart[1]))), scale, offset)
}

func (m *machine) earthEstimates(apart []value, scale, bend value) value {
	square := m.fma(apart[0], apart[0], m.fma(apart[1], apart[1], m.square(apart[2])))
	stretch := m.horner(m.mul(square, bend), 0.33, 0.075, 1.0/6, 1)
	return m.binary(build.VANDPD, m.fma(m.mul(m.sqrt(square), stretch), scale, 1.0), m.less(0.0, square))
}
