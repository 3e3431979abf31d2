package main

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	module    = "geotour/"
	shareMark = "//kernel:share"
)

// source is the packages that have something to share, and those of the module that they import.
type source struct {
	root     string
	files    *token.FileSet
	info     *types.Info
	standard types.Importer
	packages map[string]*types.Package
	bodies   map[types.Object]*ast.FuncDecl
	comments map[types.Object][]string
	shared   []types.Object
}

func load(root string) (*source, error) {
	s := &source{
		root: root, files: token.NewFileSet(), standard: importer.Default(),
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
			Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		packages: map[string]*types.Package{}, bodies: map[types.Object]*ast.FuncDecl{},
		comments: map[types.Object][]string{},
	}
	tree := os.DirFS(root)
	return s, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			if err == nil && entry.IsDir() && name != "." && (name[0] == '.' || name == "build" || name == "dist") {
				return fs.SkipDir
			}
			return err
		}
		text, err := fs.ReadFile(tree, name)
		if bytes.Contains(text, []byte(shareMark+"\n")) {
			_, err = s.Import(module + path.Dir(name))
		}
		return err
	})
}

// Import reads the module's packages as the kernels see them. Errors of type are left to the compiler, so other
// modules need not be read.
func (s *source) Import(name string) (*types.Package, error) {
	folder, isOurs := strings.CutPrefix(name, module)
	switch {
	case s.packages[name] != nil:
		return s.packages[name], nil
	case strings.Contains(name, "."):
		return nil, fs.ErrNotExist
	case !isOurs:
		return s.standard.Import(name)
	}
	context := build.Default
	context.BuildTags, context.GOOS, context.GOARCH = []string{"kernel"}, "linux", "amd64"
	listed, err := context.ImportDir(filepath.Join(s.root, folder), 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, file := range listed.GoFiles {
		parsed, err := parser.ParseFile(s.files, filepath.Join(listed.Dir, file), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, parsed)
	}
	config := types.Config{Importer: s, Sizes: sizes, Error: func(error) {}}
	s.packages[name], _ = config.Check(name, s.files, files, s.info)
	for _, file := range files {
		for _, declaration := range file.Decls {
			s.note(declaration)
		}
	}
	return s.packages[name], nil
}

func (s *source) note(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		s.bodies[s.info.Defs[d.Name]] = d
		s.noteComments(d.Name, d.Doc)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.noteComments(spec.Name, d.Doc, spec.Doc)
				s.noteFields(spec.Type)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					s.noteComments(name, d.Doc, spec.Doc, spec.Comment)
				}
			}
		}
	}
}

func (s *source) noteFields(of ast.Expr) {
	if fields, isStruct := of.(*ast.StructType); isStruct {
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				s.noteComments(name, field.Doc, field.Comment)
			}
		}
	}
}

func (s *source) noteComments(name *ast.Ident, groups ...*ast.CommentGroup) {
	object := s.info.Defs[name]
	for _, group := range groups {
		for k := 0; group != nil && k < len(group.List); k++ {
			s.comments[object] = append(s.comments[object], group.List[k].Text)
		}
	}
	if s.isMarked(object, shareMark) {
		s.shared = append(s.shared, object)
	}
}

func (s *source) isMarked(object types.Object, mark string) bool {
	return slices.Contains(s.comments[object], mark)
}

func (s *source) isUsed(object types.Object) bool {
	return slices.Contains(slices.Collect(maps.Values(s.info.Uses)), object)
}
