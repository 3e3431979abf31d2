package promise

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

// userImports are the packages that go.txt may name.
var userImports = strings.Fields(`context iter time github.com/paulmach/orb
	geotour/backend geotour/branch geotour/brkga geotour/gpu
	geotour/geo geotour/geo/airspace geotour/geo/matrix geotour/geo/roads
	geotour/vrp geotour/vrp/exact geotour/vrp/genetic geotour/vrp/savings geotour/vrp/search geotour/vrp/solve`)

// userProgram is a file that imports them all, and has the types S and X to fill type parameters.
type userProgram struct {
	files  *token.FileSet
	pkg    *types.Package
	inside token.Pos
}

func newUserProgram(t *testing.T) userProgram {
	t.Helper()
	arguments := append([]string{"list", "-export", "-f", "{{.Export}}"}, userImports...)
	compiled := strings.Split(string(testkit.Must(exec.CommandContext(t.Context(), "go", arguments...).Output())), "\n")
	source, archives := "package user\n", map[string]string{}
	for k, path := range userImports {
		source += fmt.Sprintf("import %q\n", path)
		archives[path] = compiled[k]
	}
	files := token.NewFileSet()
	file := testkit.Must(parser.ParseFile(files, "user.go", source+"type S struct{}\ntype X struct{}\n", 0))
	config := types.Config{
		Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) }),
		Error:    func(error) {}, // the imports are unused
	}
	pkg, _ := config.Check("user", files, []*ast.File{file}, nil)
	return userProgram{files: files, pkg: pkg, inside: file.Name.Pos()}
}

func (u userProgram) eval(expression string) (types.TypeAndValue, error) {
	return types.Eval(u.files, u.pkg, u.inside, expression)
}

// lookUp gives a function, variable, constant, field or method its type, and a type the one that underlies it.
func (u userProgram) lookUp(name string) (types.TypeAndValue, error) {
	if strings.Count(name, ".") == 1 {
		found, err := u.eval(name)
		if err == nil && found.IsType() {
			found.Type = found.Type.Underlying()
		}
		return found, err
	}
	dot := strings.LastIndex(name, ".")
	owner, err := u.eval(name[:dot])
	if err != nil {
		return owner, err
	}
	member, path, _ := types.LookupFieldOrMethod(owner.Type, true, u.pkg, name[dot+1:])
	if _, isField := member.(*types.Var); member == nil || isField && len(path) > 1 {
		return owner, errors.New("it is gone, or in an embedded struct, where no literal can name it")
	}
	return types.TypeAndValue{Type: member.Type()}, nil
}

// check holds the source to a line "NAME TYPE" or "NAME TYPE = VALUE".
func (u userProgram) check(line string) error {
	declaration, value, isConstant := strings.Cut(line, " = ")
	name, typeName, _ := strings.Cut(declaration, " ")
	got, err := u.lookUp(name)
	if err != nil {
		return err
	}
	want, err := u.eval(typeName)
	switch {
	case err != nil:
		return err
	case !types.Identical(got.Type, want.Type):
		return fmt.Errorf("its type is %v", got.Type)
	case isConstant && fmt.Sprint(got.Value) != value:
		return fmt.Errorf("its value is %v", got.Value)
	}
	return nil
}

func TestPromiseOfGo(t *testing.T) {
	user := newUserProgram(t)
	for line := range strings.Lines(read("testdata/promises/go.txt")) {
		line = strings.TrimSpace(line)
		if err := user.check(line); err != nil {
			t.Errorf("go.txt promises %s, but: %v", line, err)
		}
	}
	for _, untrue := range []string{
		"solve.Nothing error",
		"solve.Options.Depot int",
		"solve.Options.Stall int",
		"solve.Result.Nothing func()",
		`solve.Exact solve.Method = "search"`,
	} {
		if user.check(untrue) == nil {
			t.Errorf("%s passes for true", untrue)
		}
	}
}
