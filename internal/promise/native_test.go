package promise

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

func replace(text, pattern, with string) string {
	return regexp.MustCompile(pattern).ReplaceAllString(text, with)
}

func matches(text, pattern string) [][]string {
	return regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestPromiseOfC(t *testing.T) {
	const (
		comments    = `(?s)/\*.*?\*/|//[^\n]*`
		declaration = `(?m)^\w[\w *(]*geotour_\w*[a-z]\)?(?:\([^)]*\)|;)`
		status      = `GEOTOUR_\w+ = \d+`
		entryPoint  = `(?m)^geotour_decode_\w+` // by which the library finds a decoder that was compiled earlier
	)
	code := replace(read("cgo_export/geotour.h")+read("cgo_export/geotour_decoder.cuh"), comments, "")
	var lines []string
	for _, match := range matches(code, declaration+"|"+status+"|"+entryPoint) {
		withoutNames := replace(oneLine(match[0]), `(?:(\*)|(?:(_t|_job|_decoder|double) ))[a-z_]+(,|\)$)`, "$1$2$3")
		lines = append(lines, replace(withoutNames, `inline |;`, ""))
	}
	testkit.Promise(t, "c.txt", lines)
}

// TestPromiseOfFortran keeps the names of the arguments, as callers may give them as keywords.
func TestPromiseOfFortran(t *testing.T) {
	var texts []string
	for _, name := range testkit.Must(fs.Glob(os.DirFS(testkit.Root), "cgo_export/fortran/*")) {
		texts = append(texts, read(name))
	}
	code := replace(replace(strings.Join(texts, "\n"), ` *!.*|\r`, ""), `& *\n *`, "")
	var lines []string
	for _, match := range matches(code, `(?m)^ *(integer, parameter), public :: (.*)`) {
		for _, constant := range items(match[2]) {
			lines = append(lines, match[1]+" :: "+constant)
		}
	}
	for _, match := range matches(code, `(?s)type, public :: (\w+)\n(.*?)\n *contains`) {
		for component := range strings.Lines(match[2]) {
			if !strings.Contains(component, "private") {
				lines = append(lines, match[1]+": "+oneLine(component))
			}
		}
	}
	specifics := map[string][]string{}
	for _, match := range matches(code, `(?m)^ *(?:public|procedure) :: (.*)`) {
		for _, name := range items(match[1]) {
			specifics[name] = []string{name}
		}
	}
	for _, match := range matches(code, `(?m)^ *(?:generic ::|interface) (\w+)\s+(?:=>|module procedure) (.*)`) {
		specifics[match[1]] = items(match[2])
	}
	for name, procedures := range specifics {
		for _, procedure := range procedures {
			lines = append(lines, name+argumentsOf(t, code, procedure))
		}
	}
	testkit.Promise(t, "fortran.txt", lines)
}

// items splits a list at the commas outside brackets.
func items(list string) (all []string) {
	for _, match := range matches(list, `(?:[^,(]|\([^)]*\))+`) {
		all = append(all, oneLine(match[0]))
	}
	return all
}

func argumentsOf(t *testing.T, code, procedure string) string {
	found := matches(code, `(?m)^ *(.*(?:subroutine|function)) `+procedure+`\((.*?)\)(.*)((?s:.*?))\n *end (?:subroutine|function)`)
	if len(found) != 1 {
		t.Fatalf("the module has %d procedures named %s", len(found), procedure)
	}
	declared := map[string]string{}
	for _, match := range matches(found[0][4], `(.*) :: (.*)`) {
		for _, entity := range items(match[2]) {
			name, _, _ := strings.Cut(entity, "(")
			declared[name] = oneLine(match[1]) + " :: " + entity
		}
	}
	var arguments []string
	for _, name := range items(found[0][2]) {
		arguments = append(arguments, declared[name])
	}
	kind := found[0][1]
	if result := matches(found[0][3], `result\((\w+)\)`); result != nil {
		kind += " " + replace(declared[result[0][1]], ` ::.*`, "")
	}
	return "(" + strings.Join(arguments, "; ") + ") " + kind
}
