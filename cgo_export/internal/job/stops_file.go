package job

import (
	"context"

	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// SetFile names the file that each start reads a layer from. An empty path names none.
func (j *Job) SetFile(layer, path string) error {
	if layer != "stops" {
		return BadCall("the layer %q cannot be set as a file; stops can", layer)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.stopsFile = path
	return nil
}

// readFiles reads the stops, and the files that the options name beside them, as the command line does.
func (p *problem) readFiles(ctx context.Context) (err error) {
	if p.stops.Points != nil || p.layers[CostLayer].Columns != nil || p.costs != nil {
		return fault.Input("the stops are set as a file, so no stops or costs can be set from memory")
	}
	reader := p.reader()
	if p.stops, err = reader.Read(ctx, p.stopsFile); err != nil {
		return err
	}
	if err := p.attachLayers(); err != nil || p.options.Targets == "" {
		return err
	}
	reader.Options = solve.Options{Metric: p.options.Metric, Reading: solve.Reading{Encoding: p.options.Encoding}}
	targets, err := reader.ReadTargets(ctx, p.options.Targets, p.stops)
	if err == nil {
		p.targets = *targets
	}
	return err
}
