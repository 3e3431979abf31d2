package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// kernel emits a function of the type vector.Kernel.
func (m *machine) kernel(recipe string, body func()) {
	build.TEXT(recipe+m.name, 0,
		"func(a, b *[4][8]float64, stride, octets int, scale float64, out *float64) (marked bool)")
	build.Pragma("noescape")
	m.marked, m.out = build.GP32(), build.Load(build.Param("out"), build.GP64())
	build.XORL(m.marked, m.marked)
	m.scale = m.parameter("scale")
	body()
	marked := build.GP8()
	build.TESTL(m.marked, m.marked)
	build.SETNE(marked)
	build.Store(marked, build.Return("marked"))
	build.VZEROUPPER()
	build.RET()
}

// parameter returns a float64 argument in every lane.
func (m *machine) parameter(name string) value {
	r := m.fresh()
	build.VBROADCASTSD(build.Load(build.Param(name), build.XMM()), r)
	return r
}

// each emits a loop over all vectors.
func (m *machine) each(body func()) {
	m.a, m.b, m.offset = build.Load(build.Param("a"), build.GP64()),
		build.Load(build.Param("b"), build.GP64()), build.GP64()
	stride, left, loop := build.Load(build.Param("stride"), build.GP64()),
		build.Load(build.Param("octets"), build.GP64()), m.label()
	build.IMUL3Q(operand.U32(octetBytes), stride, stride)
	build.XORQ(m.offset, m.offset)
	build.Label(loop)
	for m.half = 0; m.half < fieldBytes; m.half += 8 * m.lanes {
		body()
	}
	build.ADDQ(stride, m.a)
	build.ADDQ(operand.U32(octetBytes), m.b)
	build.ADDQ(operand.U32(fieldBytes), m.offset)
	build.DECQ(left)
	build.JNZ(operand.LabelRef(loop))
}

// from and to return one of the four numbers of the current sites.
func (m *machine) from(k int) value { return operand.Mem{Base: m.a, Disp: k*fieldBytes + m.half} }
func (m *machine) to(k int) value   { return operand.Mem{Base: m.b, Disp: k*fieldBytes + m.half} }

// column returns the current vector of a new array on the stack, which carries values between loops.
func (m *machine) column() func() operand.Mem {
	array := build.AllocLocal(maxOctets * fieldBytes)
	return func() operand.Mem { return array.Idx(m.offset, 1).Offset(m.half) }
}

func (m *machine) result(distance value) {
	m.store(m.mul(distance, m.scale), operand.Mem{Base: m.out, Index: m.offset, Scale: 1, Disp: m.half})
}
