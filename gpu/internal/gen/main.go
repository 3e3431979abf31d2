// Command gen writes the C that the kernels share with Go, as a header for each package in gpu/kernels/go.
//
// It translates each constant, type and function whose comment has the line //kernel:share, and all that those use.
// Every struct gets assertions of its size and offsets. A slice becomes a pointer, and a named array a struct with the
// field v. It knows integers, float64, bool, pointers, if, for, switch, min, max, copy and package lane, and refuses
// all other Go. Signed sums must not wrap, and shifts must stay below their type's width.
//
// Where lanes run together, it lets one of them make each write to memory, between barriers. The line //kernel:private
// marks a type of which each lane has its own, and //kernel:aligned one that lies at multiples of 16 bytes. A function
// with //go:noinline is inlined neither on the host nor on the card; //kernel:bulky keeps only the card from inlining it.
// One in which lanes exchange values takes a Warp first; see lanes.cuh. A field with //kernel:settled is read through
// SETTLED; see device.cuh.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: gen MODULE-FOLDER OUTPUT-FOLDER")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(root, folder string) error {
	headers, err := generate(root)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for name, text := range headers {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// refusal is what the translation panics with at Go that it does not know.
type refusal struct{ error }

// generate returns the headers by their names.
func generate(root string) (headers map[string]string, err error) {
	source, err := load(root)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = fmt.Errorf("gen: %w", failure.error)
		default:
			panic(failure)
		}
	}()
	g := newGenerator(source)
	for _, object := range source.shared {
		g.share(object)
	}
	return g.finish(), nil
}
