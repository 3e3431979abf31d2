package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

const lanePackage = module + "internal/lane"

// intrinsics are the functions that device.cuh and C have under other names.
var intrinsics = map[string]string{
	"math.Sqrt": "sqrt", "math.Ceil": "ceil", "math.Floor": "floor", "math.Abs": "fabs", "math.FMA": "fma",
	"math/bits.LeadingZeros32": "leading_zeros", "math/bits.TrailingZeros64": "trailing_zeros64",
	"math/bits.OnesCount32": "count_bits", "math/bits.Mul64": "multiply_wide",
}

// exchanges are the functions of lanes.cuh for 32 and for 64 bits.
var exchanges = map[string][2]string{
	"Sum": {"lanes_sum32", "lanes_sum"}, "Min": {"lanes_min32", "lanes_min"}, "From": {"lanes_from", "lanes_from64"},
}

// call returns a call, and the type of its results if it has several.
func (f *function) call(e *ast.CallExpr) (text, results string) {
	if f.info.Types[e.Fun].IsType() {
		return f.cast(e, f.expression(e.Args[0])), ""
	}
	switch callee := f.callee(e).(type) {
	case *types.Builtin:
		return f.builtin(e, callee.Name()), ""
	case *types.Func:
		if name, isIntrinsic := intrinsics[callee.FullName()]; isIntrinsic {
			text = name + "(" + strings.Join(f.operands(e.Args...), ", ") + ")"
			if callee.Signature().Results().Len() > 1 {
				return text, name + "_results"
			}
			return f.cast(e, text), ""
		}
		if callee.Pkg().Path() == lanePackage {
			return f.laneFunction(e, callee.Name()), ""
		}
		return f.ownFunction(e, callee)
	}
	f.refuse(e.Pos(), "a call of %s", types.ExprString(e.Fun))
	return "", ""
}

func (f *function) cast(e ast.Expr, text string) string {
	return "((" + f.typeName(f.object, f.info.TypeOf(e)) + ")" + text + ")"
}

func (f *function) callee(e *ast.CallExpr) types.Object {
	switch name := e.Fun.(type) {
	case *ast.Ident:
		return f.info.Uses[name]
	case *ast.SelectorExpr:
		return f.info.Uses[name.Sel]
	}
	return nil
}

// laneCall returns an expression if it is a call of that function of package lane, or nil.
func (f *function) laneCall(e ast.Expr, name string) *ast.CallExpr {
	if call, isCall := e.(*ast.CallExpr); isCall {
		if callee, isFunc := f.callee(call).(*types.Func); isFunc && callee.FullName() == lanePackage+"."+name {
			return call
		}
	}
	return nil
}

func (f *function) builtin(e *ast.CallExpr, name string) string {
	operands := f.operands(e.Args...)
	from, isCut := e.Args[len(e.Args)-1].(*ast.SliceExpr)
	switch {
	case name == "min" || name == "max":
		text := operands[0]
		for _, other := range operands[1:] {
			text = fmt.Sprintf("%s_%s(%s, %s)", name, f.typeName(f.object, f.info.TypeOf(e)), text, other)
		}
		return text
	case name == "copy" && isCut && from.High != nil:
		if to, isCut := ast.Unparen(e.Args[0]).(*ast.SliceExpr); isCut && to.High != nil {
			f.refuse(e.Pos(), "a copy that its target may cut short")
		}
		f.needLanes(e)
		f.refuseOwn(e, f.isOwnAddress(e.Args[0]))
		f.writes, f.sharesWrites = true, true
		count := f.pure(from.High)
		if from.Low != nil {
			count += " - " + f.pure(from.Low)
		}
		size := sizes.Sizeof(f.info.TypeOf(from).Underlying().(*types.Slice).Elem())
		if size%4 == 0 {
			const format = "lanes_copy((int32_t *)%s, (int32_t *)%s, (%s) * %d)"
			return fmt.Sprintf(format, operands[0], operands[1], count, size/4)
		}
	}
	f.refuse(e.Pos(), "this call of %s", name)
	return ""
}

func (f *function) laneFunction(e *ast.CallExpr, name string) string {
	f.headerOf(f.object).includes["../lanes.cuh"] = true
	if name == "Index" {
		return "lane_index()"
	}
	if strings.HasPrefix(name, "Running") && f.isLive != "" {
		bits, operands := 8*sizes.Sizeof(f.info.TypeOf(e)), f.operands(e.Args...)
		kind := strings.ToLower(strings.TrimPrefix(name, "Running"))
		f.exchanges = true
		return fmt.Sprintf("carry_%s%d(%s, %s, %s)", kind, bits, operands[0], operands[1], f.isLive)
	}
	if _, isExchange := exchanges[name]; !isExchange && !slices.Contains([]string{"Any", "Add", "Raise"}, name) {
		f.refuse(e.Pos(), "lane.%s here", name)
	}
	operands := strings.Join(f.operands(e.Args...), ", ")
	if name == "Add" || name == "Raise" {
		f.writes = true
		text := fmt.Sprintf("atomic_add%d(%s)", 8*sizes.Sizeof(f.info.TypeOf(e.Args[1])), operands)
		if name == "Raise" {
			text = "atomic_max64((uint64_t *)" + operands + ")"
		}
		if f.apart {
			return text
		}
		f.needLanes(e)
		return "if (lane_index() == 0) " + text
	}
	f.needLanes(e)
	f.exchanges = true
	if name == "Any" {
		return "(lanes_where(" + operands + ") != 0)"
	}
	return f.cast(e, exchanges[name][sizes.Sizeof(f.info.TypeOf(e))/8]+"("+operands+")")
}

func (f *function) ownFunction(e *ast.CallExpr, object *types.Func) (text, results string) {
	if f.bodies[object] == nil {
		f.refuse(e.Pos(), "a call of %s", object.FullName())
	}
	var operands []string
	lendsOwn := slices.ContainsFunc(e.Args, f.isOwnAddress)
	if receiver := object.Signature().Recv(); receiver != nil {
		method := e.Fun.(*ast.SelectorExpr)
		operands = f.operands(append([]ast.Expr{method.X}, e.Args...)...)
		path := f.info.Selections[method].Index()
		value, t, through := f.follow(operands[0], f.info.TypeOf(method.X), path[:len(path)-1])
		operator := indirection(t, receiver.Type())
		operands[0] = operator + value
		lendsOwn = lendsOwn || operator == "&" && through == nil && f.isOwn(method.X, t)
	} else {
		operands = f.operands(e.Args...)
	}
	callee := f.function(variant{object: object, apart: f.apart})
	f.include(f.object, object)
	f.refuseOwn(e, lendsOwn && callee.sharesWrites)
	f.calls = true
	f.sharesWrites = f.sharesWrites || callee.sharesWrites
	f.writes = f.writes || callee.writes
	f.together = f.together || callee.together
	if callee.exchanges {
		f.exchanges, operands = true, slices.Insert(operands, 0, "warp")
	}
	return callee.name + "(" + strings.Join(operands, ", ") + ")", callee.result
}

// indirection returns the operator that Go leaves out between a value and a method's receiver.
func indirection(value, receiver types.Type) string {
	_, hasPointer := value.Underlying().(*types.Pointer)
	_, wantsPointer := receiver.Underlying().(*types.Pointer)
	switch {
	case hasPointer == wantsPointer:
		return ""
	case hasPointer:
		return "*"
	default:
		return "&"
	}
}
