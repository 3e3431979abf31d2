package format

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"geotour/backend"
	"geotour/geo/roads"
	"geotour/internal/app/cache"
	"geotour/internal/app/format/geojson"
	"geotour/internal/app/format/osm"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// storedFrom is the size of a file from which its prepared networks are stored. A smaller one is prepared in a second.
var storedFrom int64 = 4e6

// storedSearches is how many a large file is prepared for, whatever the job. So it gives the same ways, stored or not.
const storedSearches = 1000

// ReadRoads reads a road network from OpenStreetMap XML or PBF for the options' vehicle, or from lines in GeoJSON. It
// has to share the CRS of the stops, which may be nil.
func (r Reader) ReadRoads(ctx context.Context, path string, stops *solve.Input) (*roads.Layer, error) {
	layer, err := roads.NewLayer(r.Options.RoadRules)
	if err != nil {
		return nil, err
	}
	return source.With(ctx, r.file("roads", path), func(s *source.File) (*roads.Layer, error) {
		switch kind, err := s.Sniff(); {
		case err != nil:
			return nil, err
		case kind == source.JSON:
			return layer, geojson.ReadRoads(s, r.Options, stops, layer)
		case kind == source.PBF, kind == source.XML && cmp.Or(s.Root(), "osm") == "osm":
			return layer, osm.ReadRoads(s, r.Options, layer)
		}
		return nil, errors.New("roads are read from OpenStreetMap XML or PBF, or from lines in GeoJSON; " +
			"for other line layers, run the geotour plugin in QGIS")
	})
}

// roadFile gives the network of each vehicle that a job asks for.
type roadFile struct {
	Reader
	path  string
	stops *solve.Input

	lock   sync.Mutex
	layers map[roads.Vehicle]*roads.Layer // of a small file
}

// OpenRoads is ReadRoads for any vehicle. It reads a large file only once a network is needed that is not stored.
func (r Reader) OpenRoads(ctx context.Context, path string, stops *solve.Input) (*roads.Layer, error) {
	f := &roadFile{Reader: r, path: path, stops: stops, layers: map[roads.Vehicle]*roads.Layer{}}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() >= storedFrom {
		return &roads.Layer{Source: f.prepareLarge}, nil
	}
	if stops.Fleet == nil { // or else its table may name other vehicles
		if _, err := f.kept(ctx, r.Options.RoadVehicle()); err != nil {
			return nil, err
		}
	}
	return &roads.Layer{Source: f.prepareSmall}, nil
}

func (f *roadFile) read(ctx context.Context, v roads.Vehicle) (*roads.Layer, error) {
	reader := f.Reader
	reader.Options.SetRoadVehicle(v)
	layer, err := reader.ReadRoads(ctx, f.path, f.stops)
	if err != nil {
		return nil, fmt.Errorf("option roads: %w", err)
	}
	return layer, nil
}

func (f *roadFile) kept(ctx context.Context, v roads.Vehicle) (layer *roads.Layer, err error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if layer = f.layers[v.Complete()]; layer != nil {
		return layer, nil
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() && len(f.layers) > 0 {
		return nil, fault.Input("option roads: the vehicles' profiles differ, and a pipe can be read only once")
	}
	if layer, err = f.read(ctx, v); err == nil {
		f.layers[v.Complete()] = layer
	}
	return layer, err
}

func (f *roadFile) prepareSmall(run *backend.Run, options roads.Options, searches int) (*roads.Network, error) {
	if f.stops.Fleet != nil { // or else it has been read
		run.Stage("read roads", run.Host())
	}
	began := time.Now()
	layer, err := f.kept(run.Context(), options.Vehicle)
	if err != nil {
		return nil, err
	}
	reading := time.Since(began)
	n, err := layer.Prepare(run, options, searches)
	if err != nil {
		return nil, err
	}
	n.Reading = reading
	return n, nil
}

func (f *roadFile) prepareLarge(run *backend.Run, options roads.Options, _ int) (n *roads.Network, err error) {
	run.Stage("read roads", run.Host())
	run.Report(0)
	store, key, began := cache.Usual(), "", time.Now()
	if store.Folder != "" {
		key = f.key(run, options)
	}
	load := func(r io.Reader, size int64) error {
		n, err = roads.Load(run, r, size)
		return err
	}
	if key != "" && store.Read(key, load) {
		n.Reading = time.Since(began)
		return n, nil
	}
	layer, err := f.read(run.Context(), options.Vehicle)
	if err != nil {
		return nil, err
	}
	isUnchanged := key != "" && key == f.key(run, options)
	reading := time.Since(began)
	if n, err = layer.Prepare(run, options, storedSearches); err != nil {
		return nil, err
	}
	if n.Reading = reading; isUnchanged {
		run.Stage("store roads", run.Host())
		store.Write(key, n.StoredSize(), func(w io.Writer) error { return n.Store(run, w) })
	}
	return n, nil
}

// key spells all that a network depends on. It is empty if the file cannot be read.
func (f *roadFile) key(run *backend.Run, options roads.Options) string {
	file, err := os.Open(f.path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // only read
	const bytesPerLook = 16 << 20
	content := sha256.New()
	for err == nil && !run.Cancelled() {
		_, err = io.CopyN(content, file, bytesPerLook)
	}
	if !errors.Is(err, io.EOF) {
		return ""
	}
	build := ""
	if info, found := debug.ReadBuildInfo(); found {
		build = info.Main.Version
	}
	o := &f.Options
	return fmt.Sprintf("%#v", []any{
		content.Sum(nil), solve.Version, build, roads.StoredFormat, runtime.GOARCH,
		options.Vehicle.Complete(), options.Fastest, options.Metric, options.Tolerance, options.PlaneUnit,
		o.RoadRules, o.DirectionField, o.SpeedField, o.Metric, o.Encoding, f.stops.CRS,
	})
}
