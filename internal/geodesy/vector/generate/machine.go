package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maxOctets  = 16  // as in package vector
	octetBytes = 256 // of sites
	fieldBytes = 64  // of eight float64
)

// value is a vector in a register or in memory, or a float64 constant for every lane.
type value = any

// machine emits arithmetic on vectors. Each operation returns a new register, which avo allocates.
type machine struct {
	name  string
	lanes int

	labels int
	// Within each: the current vector's sites, and its offset in out and in the columns.
	a, b, out, offset reg.Register
	half              int
	marked            reg.GPVirtual
	scale             value
}

func (m *machine) wide() bool { return m.lanes == 8 }

func (m *machine) fresh() reg.VecVirtual {
	if m.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

var constants = map[uint64]operand.Mem{}

// constant returns the address of eight copies of the bits.
func constant(bits uint64) operand.Mem {
	if _, found := constants[bits]; !found {
		constants[bits] = build.GLOBL(fmt.Sprintf("c%016x", bits), attr.RODATA|attr.NOPTR)
		for lane := range 8 {
			build.DATA(8*lane, operand.U64(bits))
		}
	}
	return constants[bits]
}

func source(v value) operand.Op {
	if number, is := v.(float64); is {
		return constant(math.Float64bits(number))
	}
	return v.(operand.Op)
}

func (m *machine) copyOf(v value) reg.VecVirtual {
	r := m.fresh()
	build.VMOVUPD(source(v), r)
	return r
}

func (m *machine) register(v value) reg.VecVirtual {
	if r, is := v.(reg.VecVirtual); is {
		return r
	}
	return m.copyOf(v)
}

func (m *machine) store(v value, to operand.Mem) { build.VMOVUPD(m.register(v), to) }

func (m *machine) binary(emit func(...operand.Op), x, y value) value {
	r := m.fresh()
	emit(source(y), m.register(x), r)
	return r
}

func (m *machine) add(x, y value) value { return m.binary(build.VADDPD, x, y) }
func (m *machine) sub(x, y value) value { return m.binary(build.VSUBPD, x, y) }
func (m *machine) mul(x, y value) value { return m.binary(build.VMULPD, x, y) }
func (m *machine) div(x, y value) value { return m.binary(build.VDIVPD, x, y) }
func (m *machine) min(x, y value) value { return m.binary(build.VMINPD, x, y) }
func (m *machine) abs(x value) value    { return m.binary(build.VANDPD, x, constant(math.MaxInt64)) }

func (m *machine) sqrt(x value) value {
	r := m.fresh()
	build.VSQRTPD(source(x), r)
	return r
}

func (m *machine) fused(emit func(...operand.Op), x, y, z value) value {
	r := m.copyOf(x)
	emit(source(z), m.register(y), r)
	return r
}

// fma returns x y + z, fms x y - z and fnma z - x y, each rounded once.
func (m *machine) fma(x, y, z value) value  { return m.fused(build.VFMADD213PD, x, y, z) }
func (m *machine) fms(x, y, z value) value  { return m.fused(build.VFMSUB213PD, x, y, z) }
func (m *machine) fnma(x, y, z value) value { return m.fused(build.VFNMADD213PD, x, y, z) }

// horner returns the polynomial with the coefficients given, the highest first.
func (m *machine) horner(x value, coefficients ...float64) value {
	sum := m.copyOf(coefficients[0])
	for _, c := range coefficients[1:] {
		build.VFMADD213PD(source(c), m.register(x), sum)
	}
	return sum
}

// less returns the mask of the lanes where x < y.
func (m *machine) less(x, y value) reg.Register {
	const lessThan = operand.U8(0x11)
	var mask reg.Register = m.fresh()
	if m.wide() {
		mask = build.K()
	}
	build.VCMPPD(lessThan, source(y), m.register(x), mask)
	return mask
}

func (m *machine) choose(mask reg.Register, yes, no value) value {
	r := m.fresh()
	if m.wide() {
		build.VBLENDMPD(source(yes), m.register(no), mask, r)
	} else {
		build.VBLENDVPD(mask, source(yes), m.register(no), r)
	}
	return r
}

func (m *machine) bitsOf(mask reg.Register) reg.Register {
	bits := build.GP32()
	if m.wide() {
		build.KMOVW(mask, bits)
	} else {
		build.VMOVMSKPD(mask, bits)
	}
	return bits
}

func (m *machine) label() string {
	m.labels++
	return fmt.Sprintf("l%d", m.labels)
}

// ifAny emits code that runs only if some lane of the mask is set.
func (m *machine) ifAny(mask reg.Register, body func()) {
	bits, skip := m.bitsOf(mask), m.label()
	build.TESTL(bits, bits)
	build.JZ(operand.LabelRef(skip))
	body()
	build.Label(skip)
}
