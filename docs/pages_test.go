//go:build linux

// Package docs tests the manual against the product. `go test ./docs -update` rewrites the output that the pages
// show and redraws the plot.
package docs

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the pages' output and the plot")

var root, _ = filepath.Abs("..")

// page is a Markdown file.
type page struct {
	name   string // from the root
	prose  string // without the blocks
	blocks []block
}

// block is fenced text.
type block struct{ language, text string }

var fence = regexp.MustCompile("(?ms)^( *)```(\\w*)\n(.*?)^ *```$")

func pages(t *testing.T) (all []page) {
	for _, name := range files(t, "*.md", "docs/*.md", "testdata/*.md", "qgis_plugin/geotour/sample/*.md") {
		all = append(all, readPage(t, name))
	}
	return all
}

func readPage(t *testing.T, name string) page {
	text := read(t, name)
	p := page{name: name, prose: fence.ReplaceAllString(text, "")}
	if strings.Contains(p.prose, "```") {
		t.Errorf("%s has a fence that is not of the form ```language", name)
	}
	for _, match := range fence.FindAllStringSubmatch(text, -1) {
		indent := regexp.MustCompile("(?m)^" + match[1])
		p.blocks = append(p.blocks, block{match[2], indent.ReplaceAllString(match[3], "")})
	}
	return p
}

// section returns the prose from a heading of level two up to the next.
func (p page) section(t *testing.T, heading string) string {
	_, rest, found := strings.Cut(p.prose, "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", p.name, heading)
	}
	text, _, _ := strings.Cut(rest, "\n## ")
	return text
}

// files returns the names, from the root, that match any of the patterns.
func files(t *testing.T, patterns ...string) (names []string) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join("..", pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s matches no file: %v", pattern, err)
		}
		for _, path := range paths {
			names = append(names, strings.TrimPrefix(path, "../"))
		}
	}
	return names
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, name, text string) {
	if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// found returns what the pattern's group finds in a text, sorted and each once.
func found(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// without returns the words of some that others lacks.
func without(some, others []string) []string {
	return slices.DeleteFunc(slices.Clone(some), func(word string) bool { return slices.Contains(others, word) })
}

const link = `\]\(([^)\s]+)\)`

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range pages(t) {
		for _, target := range found(link, p.prose) {
			if strings.HasPrefix(target, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(target, "#")
			name := filepath.Join(filepath.Dir(p.name), file)
			if file == "" {
				name = p.name
			}
			if _, err := os.Stat(filepath.Join(root, name)); err != nil {
				t.Errorf("%s links to %s: %v", p.name, target, err)
			} else if anchor != "" && !slices.Contains(anchors(readPage(t, name)), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", p.name, target)
			}
		}
	}
}

// anchors spells a page's headings as GitHub does in links.
func anchors(p page) (all []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range found(`(?m)^#+ (.*)`, p.prose) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return all
}

func TestTheReadmeLinksEveryPage(t *testing.T) {
	if lost := without(files(t, "docs/*.md"), found(link, read(t, "README.md"))); len(lost) > 0 {
		t.Errorf("README.md has no link to %v", lost)
	}
}

func TestEveryPictureIsShown(t *testing.T) {
	var shown []string
	for _, p := range pages(t) {
		for _, target := range found(link, p.prose) {
			shown = append(shown, filepath.Join(filepath.Dir(p.name), target))
		}
	}
	if unused := without(files(t, "docs/images/*"), shown); len(unused) > 0 {
		t.Errorf("no page shows %v", unused)
	}
}
