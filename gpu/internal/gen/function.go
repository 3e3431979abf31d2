package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// variant is a function, as lanes call it together or apart.
type variant struct {
	object *types.Func
	apart  bool
}

// function is a variant in translation.
type function struct {
	*generator
	variant
	name, result string
	isDone       bool
	// writes says that it changes memory, and together that it has barriers or exchanges, which need all lanes.
	writes, together bool
	// sharesWrites says that one lane makes some of those changes for all, and calls that it calls a function of ours.
	sharesWrites, calls bool
	// exchanges says that its lanes pass values, for which it takes a Warp.
	exchanges bool

	lines []string
	depth int
	names map[types.Object]string
	taken map[string]bool
	// isLive is the condition that a lane has a turn of its own, within lane.InStep.
	isLive string
	// These are false where C's break, continue or return would mean something else.
	breakable, continuable, returnable bool
	// counters are those of ranges. In C, a change to one would last beyond its turn.
	counters []types.Object
}

// function translates a variant. One that has no barrier serves as both.
func (g *generator) function(v variant) *function {
	if v.apart {
		if f := g.function(variant{object: v.object}); !f.together {
			return f
		}
	}
	if f := g.functions[v]; f != nil {
		if !f.isDone {
			g.refuse(v.object.Pos(), "recursion")
		}
		return f
	}
	declaration := g.bodies[v.object]
	if declaration == nil || declaration.Body == nil || v.object.Signature().TypeParams() != nil {
		g.refuse(v.object.Pos(), "the function %s", v.object.FullName())
	}
	f := &function{
		generator: g, variant: v, names: map[types.Object]string{}, taken: map[string]bool{}, returnable: true,
	}
	g.functions[v] = f
	f.translate(declaration)
	h := g.headerOf(v.object)
	h.functions = append(h.functions, strings.Join(f.lines, "\n"))
	f.isDone = true
	return f
}

func (f *function) translate(declaration *ast.FuncDecl) {
	signature := f.object.Signature()
	owner := f.object.Pkg().Name()
	var parameters []string
	if receiver := signature.Recv(); receiver != nil {
		owner = namedIn(receiver.Type()).Name()
		parameters = append(parameters, f.declare(receiver))
	}
	for parameter := range signature.Params().Variables() {
		if _, isBare := types.Unalias(parameter.Type()).(*types.Array); isBare {
			f.refuse(parameter.Pos(), "an array whose type has no name as a parameter") // C would not copy it
		}
		parameters = append(parameters, f.declare(parameter))
	}
	f.name = snakeCase(owner + "_" + f.object.Name())
	if f.apart {
		f.name += "_apart"
	}
	f.declareResult(signature.Results())
	kind := "DEVICE"
	if f.isMarked(f.object, "//go:noinline") || f.isMarked(f.object, "//kernel:bulky") {
		kind = "OUTLINED"
	}
	head := len(f.lines)
	f.block("", func() {
		for result := range signature.Results().Variables() {
			if f.isUsed(result) {
				f.line("%s = %s;", f.declare(result), f.zero(result.Type()))
			}
		}
		f.statements(declaration.Body.List)
	})
	if f.exchanges {
		parameters = slices.Insert(parameters, 0, "Warp warp")
	}
	f.lines[head] = fmt.Sprintf("%s %s %s(%s) {", kind, f.result, f.name, strings.Join(parameters, ", "))
}

// declareResult makes a struct of several results, with the fields r0, r1 and so on.
func (f *function) declareResult(results *types.Tuple) {
	switch results.Len() {
	case 0:
		f.result = "void"
	case 1:
		f.result = f.typeName(f.object, results.At(0).Type())
	default:
		f.result = f.name + "_results"
		var fields []string
		for k := range results.Len() {
			fields = append(fields, f.declarator(f.object, results.At(k).Type(), fmt.Sprint("r", k))+";")
		}
		f.line("typedef struct { %s } %s;", strings.Join(fields, " "), f.result)
	}
}

// namedIn returns the name of a type or of what it points to, or nil.
func namedIn(t types.Type) *types.TypeName {
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	if named, isNamed := types.Unalias(t).(*types.Named); isNamed {
		return named.Obj()
	}
	return nil
}

func (f *function) line(format string, args ...any) {
	f.lines = append(f.lines, strings.Repeat("    ", f.depth)+fmt.Sprintf(format, args...))
}

func (f *function) block(head string, body func()) {
	f.line("%s", strings.TrimSpace(head+" {"))
	f.depth++
	body()
	f.depth--
	f.line("}")
}

// fresh returns a name that the function has not used, so that none hides another.
func (f *function) fresh(wanted string) string {
	name := wanted
	for k := 2; f.taken[name]; k++ {
		name = fmt.Sprint(wanted, "_", k)
	}
	f.taken[name] = true
	return name
}

func (f *function) declare(variable types.Object) string {
	f.names[variable] = f.fresh(snakeCase(variable.Name()))
	return f.declarator(f.object, variable.Type(), f.names[variable])
}

// keep works a value out now, and returns the name of its copy.
func (f *function) keep(t types.Type, value string) string {
	name := f.fresh("value")
	f.line("%s = %s;", f.declarator(f.object, t, name), value)
	return name
}

func (f *function) zero(t types.Type) string {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		if namedIn(t) == nil {
			return "{0}"
		}
		return "ZERO(" + f.typeName(f.object, t) + ")"
	default:
		return "0"
	}
}

// needLanes notes something that all lanes have to do together.
func (f *function) needLanes(at ast.Node) {
	if f.apart {
		f.refuse(at.Pos(), "lanes that work together after they have parted")
	}
	f.together = true
	f.headerOf(f.object).includes["../lanes.cuh"] = true
}

// parted translates a block in which the lanes go their own ways.
func (f *function) parted(at ast.Node, head string, body func()) {
	f.needLanes(at)
	f.line("lanes_sync();")
	breakable, continuable := f.breakable, f.continuable
	f.apart, f.breakable, f.continuable, f.returnable = true, false, false, false
	f.block(head, body)
	f.apart, f.breakable, f.continuable, f.returnable = false, breakable, continuable, true
	f.line("lanes_sync();")
}
