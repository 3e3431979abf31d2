package main

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"
	"strings"
)

var sizes = types.SizesFor("gc", "amd64")

var basicNames = map[types.BasicKind]string{
	types.Bool: "bool", types.Float32: "float", types.Float64: "double",
	types.Int: "int64_t", types.Int8: "int8_t", types.Int16: "int16_t", types.Int32: "int32_t", types.Int64: "int64_t",
	types.Uint: "uint64_t", types.Uint8: "uint8_t", types.Uint16: "uint16_t", types.Uint32: "uint32_t",
	types.Uint64: "uint64_t",
}

// typeName returns a type as C spells it, and declares it if need be.
func (g *generator) typeName(user types.Object, t types.Type) string {
	switch under := types.Default(t).Underlying().(type) {
	case *types.Basic:
		if name, known := basicNames[under.Kind()]; known {
			return name
		}
	case *types.Pointer:
		return g.typeName(user, under.Elem()) + " *"
	case *types.Slice:
		return g.typeName(user, under.Elem()) + " *"
	case *types.Struct, *types.Array:
		if named, isNamed := types.Unalias(t).(*types.Named); isNamed && named.TypeArgs() == nil {
			g.declareType(named.Obj())
			g.include(user, named.Obj())
			return cName(named.Obj())
		}
	}
	g.refuse(user.Pos(), "the type %s", t)
	return ""
}

func cName(name *types.TypeName) string { return strings.ToUpper(name.Name()[:1]) + name.Name()[1:] }

// declarator returns the declaration of a variable or a field.
func (g *generator) declarator(user types.Object, t types.Type, name string) string {
	if array, isArray := types.Unalias(t).(*types.Array); isArray {
		return g.declarator(user, array.Elem(), fmt.Sprintf("%s[%d]", name, array.Len()))
	}
	return strings.Replace(g.typeName(user, t)+" "+name, "* ", "*", 1)
}

func (g *generator) declareType(object *types.TypeName) {
	if g.declared[object] {
		return
	}
	g.declared[object] = true
	name, alignment := cName(object), ""
	if g.isMarked(object, "//kernel:aligned") {
		alignment = "ALIGNED(16) "
	}
	lines := []string{fmt.Sprintf("typedef struct %s%s {", alignment, name)}
	asserts := []string{fmt.Sprintf("HAS_SIZE(%s, %d);", name, sizes.Sizeof(object.Type()))}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		var all []*types.Var
		for field := range fields.Fields() {
			all = append(all, field)
		}
		for k, offset := range sizes.Offsetsof(all) {
			lines = append(lines, "    "+g.field(object, all[k], offset))
			asserts = append(asserts, fmt.Sprintf("HAS_OFFSET(%s, %s, %d);", name, fieldName(all[k], offset), offset))
		}
	} else {
		lines = append(lines, "    "+g.declarator(object, object.Type().Underlying(), "v")+";")
	}
	h := g.headerOf(object)
	h.types = append(h.types, strings.Join(append(append(lines, "} "+name+";"), asserts...), "\n"))
}

func fieldName(field *types.Var, offset int64) string {
	if field.Name() == "_" {
		return fmt.Sprint("unused_", offset)
	}
	return snakeCase(field.Name())
}

// field keeps the room of what only the host can use: a slice's length and capacity, and functions.
func (g *generator) field(of *types.TypeName, field *types.Var, offset int64) string {
	name := fieldName(field, offset)
	switch field.Type().Underlying().(type) {
	case *types.Signature:
		return "int64_t " + name + ";"
	case *types.Slice:
		return fmt.Sprintf("%s; int64_t %s_len, %[2]s_cap;", g.declarator(of, field.Type(), name), name)
	default:
		return g.declarator(of, field.Type(), name) + ";"
	}
}

// literal spells a constant so that C gives it the type that it has in Go. An untyped one is as narrow as it can be.
func (g *generator) literal(at token.Pos, value constant.Value, t types.Type) string {
	basic, _ := t.Underlying().(*types.Basic)
	text := value.ExactString()
	switch {
	case basic == nil || value.Kind() == constant.String:
		g.refuse(at, "the constant %s", value)
	case basic.Info()&types.IsFloat != 0:
		number, _ := constant.Float64Val(value)
		text = strconv.FormatFloat(number, 'e', -1, 64)
		if basic.Kind() == types.Float32 {
			text += "f"
		}
	case basic.Info()&types.IsInteger != 0:
		text = constant.ToInt(value).ExactString() + integerSuffix(basic, constant.ToInt(value))
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}

func integerSuffix(basic *types.Basic, value constant.Value) (suffix string) {
	if basic.Info()&types.IsUntyped != 0 {
		if number, fits := constant.Int64Val(value); !fits {
			return "UL"
		} else if number >= math.MinInt32 && number <= math.MaxInt32 {
			return ""
		}
		return "L"
	}
	if basic.Info()&types.IsUnsigned != 0 {
		suffix = "U"
	}
	if sizes.Sizeof(basic) == 8 {
		suffix += "L" // OpenCL's long long has 128 bits
	}
	return suffix
}
