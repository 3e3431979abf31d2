package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *function) expression(e ast.Expr) string {
	if name, isName := e.(*ast.SelectorExpr); isName && isLaneCount(f.info.Uses[name.Sel]) {
		return "LANES"
	}
	known := f.info.Types[e]
	if known.Value != nil {
		return f.literal(e.Pos(), known.Value, known.Type)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expression(e.X)
	case *ast.Ident:
		if known.IsNil() {
			return "0"
		}
		if name, isLocal := f.names[f.info.Uses[e]]; isLocal {
			return name
		}
	case *ast.SelectorExpr:
		if selection := f.info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			text, _, _ := f.follow(f.expression(e.X), selection.Recv(), selection.Index())
			if f.isMarked(selection.Obj(), "//kernel:settled") {
				return fmt.Sprintf("SETTLED(SETTLED_%s, %s)", strings.ToUpper(snakeCase(e.Sel.Name)), text)
			}
			return text
		}
	case *ast.StarExpr:
		return "(*" + f.expression(e.X) + ")"
	case *ast.IndexExpr:
		operands := f.operands(e.X, e.Index)
		return f.elements(operands[0], f.info.TypeOf(e.X)) + "[" + operands[1] + "]"
	case *ast.SliceExpr:
		first := f.elements(f.pure(e.X), f.info.TypeOf(e.X))
		for _, bound := range []ast.Expr{e.High, e.Max} {
			if bound != nil {
				f.pure(bound) // C has no use for it
			}
		}
		if e.Low == nil {
			return first
		}
		return "(" + first + " + " + f.pure(e.Low) + ")"
	case *ast.UnaryExpr:
		operator := strings.Replace(e.Op.String(), "^", "~", 1)
		return f.narrowed(known.Type, "("+operator+f.expression(e.X)+")")
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		text, _ := f.call(e)
		return text
	case *ast.CompositeLit:
		return f.composite(e)
	}
	f.refuse(e.Pos(), "the expression %s", types.ExprString(e))
	return ""
}

func isLaneCount(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == lanePackage && object.Name() == "Count"
}

// effect translates an expression, and reports whether it writes to memory.
func (f *function) effect(e ast.Expr) (text string, writes bool) {
	before := f.writes
	f.writes = false
	text = f.expression(e)
	writes, f.writes = f.writes, f.writes || before
	return text, writes
}

// pure translates an expression that may be worked out more than once.
func (f *function) pure(e ast.Expr) string {
	text, writes := f.effect(e)
	if writes {
		f.refuse(e.Pos(), "a call that writes to memory here")
	}
	return text
}

// operands translates expressions that C may work out in any order.
func (f *function) operands(list ...ast.Expr) (texts []string) {
	var hasWritten, hasCalled bool
	calledBefore := f.calls
	for _, e := range list {
		f.calls = false
		text, writes := f.effect(e)
		if writes && hasCalled || f.calls && hasWritten {
			f.refuse(e.Pos(), "a call that writes to memory beside another in one expression")
		}
		texts = append(texts, text)
		hasWritten, hasCalled = hasWritten || writes, hasCalled || f.calls
	}
	f.calls = calledBefore || hasCalled
	return texts
}

// follow goes along a path of fields. It also returns the type reached, and the last pointer that it went through.
func (f *function) follow(text string, t types.Type, path []int) (_ string, reached, through types.Type) {
	for _, index := range path {
		access := "."
		if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
			access, through, t = "->", t, pointer.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(index)
		text, t = text+access+snakeCase(field.Name()), field.Type()
	}
	return text, t, through
}

// elements returns what C can index.
func (f *function) elements(text string, t types.Type) string {
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
		text, t = "(*"+text+")", pointer.Elem()
	}
	if _, isArray := t.Underlying().(*types.Array); isArray && namedIn(t) != nil {
		return text + ".v"
	}
	return text
}

func (f *function) binary(e *ast.BinaryExpr) string {
	if e.Op == token.LAND || e.Op == token.LOR {
		return f.operation(f.info.TypeOf(e), f.expression(e.X), e.Op, f.expression(e.Y))
	}
	switch f.info.TypeOf(e.X).Underlying().(type) {
	case *types.Struct, *types.Array:
		f.refuse(e.Pos(), "a comparison of structs or arrays")
	}
	operands := f.operands(e.X, e.Y)
	return f.operation(f.info.TypeOf(e), operands[0], e.Op, operands[1])
}

func (f *function) operation(result types.Type, a string, operator token.Token, b string) string {
	return f.narrowed(result, fmt.Sprintf("(%s %s %s)", a, strings.Replace(operator.String(), "&^", "& ~", 1), b))
}

func isInteger(t types.Type) bool {
	basic, isBasic := t.Underlying().(*types.Basic)
	return isBasic && basic.Info()&types.IsInteger != 0
}

// narrowed undoes C's widening of small integers.
func (f *function) narrowed(t types.Type, text string) string {
	if isInteger(t) && sizes.Sizeof(types.Default(t)) < 4 {
		return "((" + f.typeName(f.object, t) + ")" + text + ")"
	}
	return text
}

// composite gives all fields in their order, which C and C++ read alike.
func (f *function) composite(e *ast.CompositeLit) string {
	t := f.info.TypeOf(e)
	fields, isStruct := t.Underlying().(*types.Struct)
	if len(e.Elts) == 0 {
		return f.zero(t)
	}
	var names []string
	var given []ast.Expr
	for _, element := range e.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isStruct || !isPair {
			f.refuse(element.Pos(), "a literal without the names of its fields")
		}
		names, given = append(names, pair.Key.(*ast.Ident).Name), append(given, pair.Value)
	}
	texts := f.operands(given...)
	var values []string
	for field := range fields.Fields() {
		value := f.zero(field.Type())
		if at := slices.Index(names, field.Name()); at >= 0 {
			value = texts[at]
		}
		if _, isSlice := field.Type().Underlying().(*types.Slice); isSlice {
			value += ", 0, 0"
		}
		values = append(values, value)
	}
	return fmt.Sprintf("(MAKE(%s){%s})", f.typeName(f.object, t), strings.Join(values, ", "))
}
