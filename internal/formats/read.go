// Package formats reads stops, cost tables and plans from files, and writes plans to them.
package formats

import (
	"context"

	"geotour/vrp/solve"
)

// Read reads the stops of a file in any format that geotour knows, with the filter and the cost table that
// the options name. Of the stops' attributes it keeps those that planning needs.
func Read(ctx context.Context, path string, options solve.Options) (*solve.Input, error) {
	return read(ctx, path, &stops{options: options})
}

// ReadWithAttributes is Read, keeping every column.
func ReadWithAttributes(ctx context.Context, path string, options solve.Options) (*solve.Input, error) {
	return read(ctx, path, &stops{options: options, keepAll: true})
}

func read(ctx context.Context, path string, into *stops) (*solve.Input, error) {
	return withSource(ctx, path, func(s *source) (*solve.Input, error) {
		head, err := s.asText()
		if err != nil {
			return nil, err
		}
		return readCSV(s, head, into)
	})
}
