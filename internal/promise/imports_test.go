// Package promise tests that the source keeps the interfaces in testdata/promises, and the layers of
// docs/architecture.md.
package promise

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"geotour/internal/testkit"
)

func read(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(testkit.Root, name))))
}

// sources has the Go files of any build by their folders, without tests.
var sources = sync.OnceValue(func() map[string][]*ast.File {
	files := map[string][]*ast.File{}
	return testkit.Must(files, fs.WalkDir(os.DirFS(testkit.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "build" || name == "dist" || entry.Name() == "testdata" || name != "." && name[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			file, err := parser.ParseFile(token.NewFileSet(), name, read(name), parser.SkipObjectResolution)
			files[path.Dir(name)] = append(files[path.Dir(name)], file)
			return err
		}
		return nil
	}))
})

func importsOf(files ...*ast.File) (paths []string) {
	for _, file := range files {
		for _, spec := range file.Imports {
			paths = append(paths, strings.Trim(spec.Path.Value, `"`))
		}
	}
	return paths
}

func TestImportsPointDownTheLayers(t *testing.T) {
	_, section, _ := strings.Cut(read("docs/architecture.md"), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	layers := map[string]int{}
	for layer, row := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1) {
		for _, folder := range regexp.MustCompile(`[a-z_/]+`).FindAllString(row, -1) {
			layers[path.Clean(folder)] = layer
		}
	}
	layerOf := func(folder string) int {
		for within := folder; within != "."; within = path.Dir(within) {
			if layer, drawn := layers[within]; drawn {
				return layer
			}
		}
		t.Errorf("docs/architecture.md lacks %s", folder)
		return 0
	}
	for folder, files := range sources() {
		layer := layerOf(folder)
		for _, imported := range importsOf(files...) {
			if other, ours := strings.CutPrefix(imported, "geotour/"); ours && layerOf(other) < layer {
				t.Errorf("%s imports %s, which is above it", folder, other)
			}
		}
	}
}

func TestGeoAndVRPNeedNoCgo(t *testing.T) {
	for folders := []string{"geo", "vrp"}; len(folders) > 0; folders = folders[1:] {
		for _, imported := range importsOf(sources()[folders[0]]...) {
			other, ours := strings.CutPrefix(imported, "geotour/")
			isStandard := !strings.Contains(imported, ".") && imported != "C"
			if ours {
				folders = append(folders, other)
			} else if !isStandard && !slices.Contains([]string{"github.com/paulmach/orb", "golang.org/x/sys/cpu", "golang.org/x/sys/unix"}, imported) {
				t.Errorf("%s imports %s, which is not known to do without cgo", folders[0], imported)
			}
		}
	}
}
