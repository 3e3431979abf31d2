//go:build linux

package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// notRun has the commands that the pages show and this test cannot run, each with what runs it instead.
var notRun = map[string]string{
	"make run":                          "CI",
	"make test":                         "CI",
	"make mpi":                          "CI",
	"make && sudo make install":         "make test-install, into a scratch folder",
	"geotour calibrate -o machine.html": "make bench, as calibrate-default; it takes a quarter of a minute",

	"gcc tour.c $(pkg-config --cflags --libs geotour)":                                                              "make test-install",
	"gfortran -fno-backtrace $(pkg-config --variable=fortran_module geotour) tour.f90 $(pkg-config --libs geotour)": "make test-install",
	"go mod edit -require=geotour@v0.0.0 -replace=geotour=../geotour":                                               "make test-install",
	"go mod tidy": "make test-install",

	"nvcc -ptx -arch=compute_60 --fmad=false -Icgo_export internal/examples/coins.cu": "make ptx, and CI",
}

// TestBlocks checks each fenced block by its language. A page's blocks run in turn, in a folder of their own.
func TestBlocks(t *testing.T) {
	for _, p := range pages(t) {
		if len(p.blocks) == 0 {
			continue
		}
		t.Run(filepath.Base(p.name), func(t *testing.T) {
			t.Parallel()
			s := newShell(t)
			for _, b := range p.blocks {
				switch b.language {
				case "sh":
					s.runScript(b.text)
				case "console":
					s.checkTranscript(p, b.text)
				case "python":
					s.run("python3", "-c", b.text)
				case "c", "fortran", "go":
					checkExcerpt(t, b)
				default:
					t.Errorf("nothing checks a block of the language %q:\n%s", b.language, b.text)
				}
			}
		})
	}
}

func TestCommandsThatAreNotRunAreShown(t *testing.T) {
	var shown []string
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			shown = append(shown, commands(b.text)...)
		}
	}
	for command := range notRun {
		if !slices.Contains(shown, command) {
			t.Errorf("no page shows %q", command)
		}
	}
}

var continuation, comment = regexp.MustCompile(`\\\n\s*`), regexp.MustCompile(`(?m)(^|\s+)# .*`)

func commands(script string) []string {
	lines := strings.Split(comment.ReplaceAllString(continuation.ReplaceAllString(script, ""), ""), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func (s shell) runScript(script string) {
	if strings.Contains(script, "qgis_process ") {
		return // qgis_plugin/tests/test_manual.py runs it
	}
	var lines []string
	for _, command := range commands(script) {
		switch {
		case notRun[command] != "":
		case strings.HasPrefix(command, "go run "): // in another folder, Go would compile everything anew
			lines = append(lines, `(cd "$CHECKOUT" && `+command+")")
		case strings.HasPrefix(command, "mpirun "):
			need(s.T, "build/geotour-mpi", "make mpi")
			fallthrough
		default:
			lines = append(lines, command)
		}
	}
	s.run("bash", "-exc", strings.Join(lines, "\n"))
}

// varying is what differs between machines and runs.
var varying = regexp.MustCompile(`on (cpu|mcpu|gpu) in [\d.]+ m?s`)

// checkTranscript runs the lines that begin with a prompt, and expects the others as their output. A command may
// fail only if the next one shows its exit code.
func (s shell) checkTranscript(p page, shown string) {
	var got strings.Builder
	for rest := shown; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand || command == showExitCode {
			continue
		}
		if next := regexp.MustCompile(`(?m)^\$ (.*)`).FindStringSubmatch(rest); next != nil && next[1] == showExitCode {
			command += `; printf '%s\n' '` + next[0] + `' $?`
		}
		got.WriteString(line + "\n" + s.run("bash", "-c", command))
	}
	switch {
	case varying.ReplaceAllString(got.String(), "") == varying.ReplaceAllString(shown, ""):
	case *update:
		write(s.T, p.name, strings.Replace(read(s.T, p.name), "```console\n"+shown+"```", "```console\n"+got.String()+"```", 1))
	default:
		s.Errorf("the page shows\n%s\nbut the commands give\n%s\nIf that is right, run go test ./docs -update", shown, &got)
	}
}

const showExitCode = "echo $?"

// checkExcerpt looks for a snippet in the examples that other tests compile and run. Indentation and blank lines do not
// count, and a comment of three dots stands for lines that are left out.
func checkExcerpt(t *testing.T, b block) {
	var pattern strings.Builder
	for line := range strings.Lines(b.text) {
		switch line = strings.TrimSpace(line); line {
		case "":
		case "// ...", "! ...":
			pattern.WriteString(`(?s:.*)`)
		default:
			pattern.WriteString(`(?m:^)\s*` + regexp.QuoteMeta(line) + `\n`)
		}
	}
	excerpt := regexp.MustCompile(pattern.String())
	if !slices.ContainsFunc(examples(t), func(name string) bool { return excerpt.MatchString(read(t, name)) }) {
		t.Errorf("no example has these lines:\n%s", b.text)
	}
}

func examples(t *testing.T) []string {
	names := files(t, "cgo_export/examples/*", "internal/examples/*.go")
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" || name == "build" || name == "dist":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case strings.HasPrefix(entry.Name(), "example") && strings.HasSuffix(name, "_test.go"):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
