package promise

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

func TestPromiseOfGo(t *testing.T) {
	var lines []string
	for folder, files := range sources() {
		if isInternal(folder) || files[0].Name.Name == "main" {
			continue
		}
		for _, file := range files {
			for _, line := range exportsOf(file) {
				if name := hiddenIn(line, file); name != "" {
					t.Errorf("%s: users cannot name %s in %s", folder, name, line)
				}
				lines = append(lines, folder+": "+line)
			}
		}
	}
	testkit.Promise(t, "go.txt", lines)
}

func isInternal(folder string) bool { return slices.Contains(strings.Split(folder, "/"), "internal") }

// hiddenIn returns a name in the line that is internal or unexported, or "".
func hiddenIn(line string, file *ast.File) string {
	for _, imported := range importsOf(file) {
		if isInternal(imported) && strings.Contains(line, path.Base(imported)+".") {
			return imported
		}
	}
	words := regexp.MustCompile(`"[^"]*"|[\w.]+`).FindAllString(line, -1)
	for _, word := range words[1:] {
		isKeyword := slices.Contains([]string{"func", "map", "chan", "struct", "interface", "embeds"}, word)
		if word[0] >= 'a' && !strings.Contains(word, ".") && !isKeyword && types.Universe.Lookup(word) == nil {
			return word
		}
	}
	return ""
}

func exportsOf(file *ast.File) (lines []string) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if !d.Name.IsExported() {
				continue
			}
			if d.Recv == nil {
				lines = append(lines, "func "+d.Name.Name+typeParameters(d.Type.TypeParams)+signature(d.Type))
			} else if receiver := spell(d.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, d.Name, signature(d.Type)))
			}
		case *ast.GenDecl:
			lines = append(lines, valuesOf(d)...)
			for _, spec := range d.Specs {
				if s, isType := spec.(*ast.TypeSpec); isType && s.Name.IsExported() {
					lines = append(lines, typeOf(s)...)
				}
			}
		}
	}
	return lines
}

// valuesOf leaves out the values of variables, of the version, and of limits, which may rise.
func valuesOf(d *ast.GenDecl) (lines []string) {
	var given *ast.ValueSpec // a constant without a value repeats the last
	for index, spec := range d.Specs {
		s, isValue := spec.(*ast.ValueSpec)
		if !isValue {
			continue
		}
		if given == nil || s.Values != nil || s.Type != nil {
			given = s
		}
		for k, name := range s.Names {
			line := d.Tok.String() + " " + name.Name
			if given.Type != nil {
				line += " " + spell(given.Type)
			}
			if d.Tok.String() == "const" && name.Name != "Version" && !strings.HasPrefix(name.Name, "Max") {
				line += " = " + strings.ReplaceAll(spell(given.Values[k]), "iota", fmt.Sprint(index))
			}
			if name.IsExported() {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// typeOf gives each field of a struct a line, as it may gain more. An interface is one line, as it may not.
func typeOf(s *ast.TypeSpec) []string {
	head := "type " + s.Name.Name + typeParameters(s.TypeParams) + " "
	if s.Assign.IsValid() {
		head += "= "
	}
	fields, isStruct := s.Type.(*ast.StructType)
	if !isStruct {
		return []string{head + spell(s.Type)}
	}
	lines := []string{head + "struct"}
	for _, field := range fields.Fields.List {
		if field.Names == nil && strings.ToLower(spell(field.Type)) != spell(field.Type) {
			lines = append(lines, fmt.Sprintf("field %s embeds %s", s.Name, spell(field.Type)))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", s.Name, name, spell(field.Type)))
			}
		}
	}
	return lines
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var all []string
	for _, field := range list.List {
		for _, name := range field.Names {
			all = append(all, name.Name+" "+spell(field.Type))
		}
	}
	return "[" + strings.Join(all, ", ") + "]"
}

func signature(f *ast.FuncType) string { return strings.TrimPrefix(spell(f), "func") }

// spell writes a type without the names of parameters, which are free to change.
func spell(e ast.Expr) string {
	ast.Inspect(e, func(node ast.Node) bool {
		if f, isFunc := node.(*ast.FuncType); isFunc {
			f.Params, f.Results = unnamed(f.Params), unnamed(f.Results)
		}
		return true
	})
	return types.ExprString(e)
}

func unnamed(list *ast.FieldList) *ast.FieldList {
	bare := &ast.FieldList{}
	if list != nil {
		for _, field := range list.List {
			bare.List = append(bare.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
		}
	}
	return bare
}
