// Manual turns Markdown pages into HTML for the plugin's Help.
//
//	manual FOLDER PAGE.md...
//
// Each page keeps its relative path below the folder.
package main

import (
	"bytes"
	"log"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// head keeps to the CSS that Qt's text browser knows.
const head = `<!DOCTYPE html>
<meta charset="utf-8">
<style>
table { border-collapse: collapse; margin: 8px 0 }
th, td { border: 1px solid #aaa; padding: 4px; text-align: left }
pre { white-space: pre-wrap; margin-left: 16px }
</style>
`

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: manual FOLDER PAGE.md...")
	}
	folder, pages := os.Args[1], os.Args[2:]
	for _, page := range pages {
		if err := convert(folder, page, pages); err != nil {
			log.Fatal(err)
		}
	}
}

func convert(folder, page string, pages []string) error {
	source, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	document := markdown.Parser().Parse(text.NewReader(source))
	for _, link := range linksIn(document) {
		if err := redirect(link, page, pages); err != nil {
			return err
		}
	}
	html := bytes.NewBufferString(head)
	if err := markdown.Renderer().Render(html, source, document); err != nil {
		return err
	}
	file := filepath.Join(folder, asHTML(page))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, html.Bytes(), 0o644)
}

func linksIn(node ast.Node) (links []*ast.Link) {
	if link, isLink := node.(*ast.Link); isLink {
		return []*ast.Link{link}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		links = append(links, linksIn(child)...)
	}
	return links
}

// redirect leads a link to a page's HTML. One to another file of the source becomes plain text.
func redirect(link *ast.Link, page string, pages []string) error {
	target, err := url.Parse(string(link.Destination))
	if err != nil || target.IsAbs() || target.Path == "" {
		return err
	}
	if slices.Contains(pages, path.Join(path.Dir(page), target.Path)) {
		target.Path = asHTML(target.Path)
		link.Destination = []byte(target.String())
		return nil
	}
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
	return nil
}

func asHTML(page string) string { return strings.TrimSuffix(page, ".md") + ".html" }
