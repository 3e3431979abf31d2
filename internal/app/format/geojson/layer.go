package geojson

import (
	"bytes"
	"encoding/json"
	"errors"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
)

// layerReader reads the plugin's stops in order. The first feature says whether a file has those, and which fields.
type layerReader struct {
	plan   *gather.Plan
	header source.Header
	layer  *gather.Layer
}

// add reads a feature's properties, if the file is such a layer.
func (r *layerReader) add(properties json.RawMessage) (isLayer bool, err error) {
	if r.header == nil {
		switch r.header = keysOf(properties); {
		case gather.IsLayer(r.header):
			r.layer, err = r.plan.LayerInFile(r.header)
		case min(r.header.Named("route"), r.header.Named("length")) >= 0 && r.header.Named("stop_count") < 0:
			err = errors.New("these are the lines of a plan, which do not list its stops; give the stops in order")
		}
	}
	if r.layer == nil {
		return false, err
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(properties, &values); err != nil {
		return true, err
	}
	cells := make([]string, len(r.header))
	for k, name := range r.header {
		cells[k] = source.JSONAsText(values[name])
	}
	return true, r.layer.Add(cells)
}

// keysOf returns an object's keys in their order.
func keysOf(object json.RawMessage) source.Header {
	keys, decoder := source.Header{}, json.NewDecoder(bytes.NewReader(object))
	for opening, _ := decoder.Token(); opening == json.Delim('{') && decoder.More(); {
		token, _ := decoder.Token() // the object has been decoded once
		key, _ := token.(string)
		_ = decoder.Decode(new(json.RawMessage))
		keys = append(keys, key)
	}
	return keys
}
