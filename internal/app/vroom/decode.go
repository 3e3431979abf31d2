package vroom

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"geotour/internal/fault"
)

// decoder goes through objects key by key, as package json would take a key in any letter case.
type decoder struct {
	*json.Decoder
	keys map[reflect.Type][]key
	warn func(string) // of the first key that is ignored; may be nil
}

// key is that of a struct's field.
type key struct {
	name  string
	field []int
}

// decode fills in a struct by the tags of its fields.
func decode(text []byte, into any, warn func(string)) error {
	if broken, isBroken := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &struct{}{})); isBroken {
		return fault.Input("the request is not JSON: %v (offset %d)", broken, broken.Offset)
	}
	d := &decoder{Decoder: json.NewDecoder(bytes.NewReader(text)), keys: map[reflect.Type][]key{}, warn: warn}
	d.UseNumber()
	return d.value(path{}, reflect.ValueOf(into).Elem())
}

// path leads to a value: the key of an object such as vehicles[0].costs.
type path struct{ object, key string }

func (p path) owner() string { return cmp.Or(p.object, "the request") }

func (p path) String() string { return strings.TrimPrefix(p.object+"."+p.key, ".") }

func (p path) invalid(found string, wanted reflect.Type) error {
	return fault.Input("%s: invalid %s: %s where %s belongs", p.owner(), cmp.Or(p.key, "value"), found,
		cmp.Or(expected[wanted.Kind()], "an object"))
}

var expected = map[reflect.Kind]string{
	reflect.Uint32: "a whole number from 0 to 4294967295", reflect.Uint64: "a whole number from 0",
	reflect.Float64: "a number", reflect.String: "a text", reflect.Slice: "a list",
}

func hasObjects(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.Struct ||
		(kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && hasObjects(t.Elem())
}

func (d *decoder) value(at path, v reflect.Value) error {
	if !hasObjects(v.Type()) {
		err := d.Decode(v.Addr().Interface())
		if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); isWrong {
			return at.invalid(wrong.Value, wrong.Type)
		}
		return err
	}
	opening, err := d.Token()
	if err != nil || opening == nil {
		return err
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch isList := v.Kind() == reflect.Slice; {
	case isList && opening == json.Delim('['):
		err = d.list(at, v)
	case !isList && opening == json.Delim('{'):
		err = d.object(at.String(), v)
	default:
		return at.invalid(fmt.Sprintf("%.20q", fmt.Sprint(opening)), v.Type())
	}
	if err == nil {
		_, err = d.Token()
	}
	return err
}

func (d *decoder) list(at path, v reflect.Value) (err error) {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for k := 0; d.More() && err == nil; k++ {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		err = d.value(path{object: at.object, key: fmt.Sprintf("%s[%d]", at.key, k)}, v.Index(k))
	}
	return err
}

func (d *decoder) object(name string, v reflect.Value) error {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	var given []string
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		at := path{object: name, key: token.(string)}
		keys := d.keysOf(v.Type())
		switch k := slices.IndexFunc(keys, func(k key) bool { return k.name == at.key }); {
		case v.Kind() == reflect.Map:
			entry := reflect.New(v.Type().Elem()).Elem()
			err = d.value(at, entry)
			v.SetMapIndex(reflect.ValueOf(at.key), entry)
		case k < 0:
			err = d.passOver(at, v.Type())
		case slices.Contains(given, at.key):
			err = fault.Input("%s has the key %q twice", at.owner(), at.key)
		default:
			given = append(given, at.key)
			err = d.value(at, v.FieldByIndex(keys[k].field))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) keysOf(t reflect.Type) []key {
	if d.keys[t] == nil && t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				d.keys[t] = append(d.keys[t], key{name: name, field: field.Index})
			}
		}
	}
	return d.keys[t]
}

// passOver ignores a key of the user's own, as VROOM does. It refuses one that was meant to bind.
func (d *decoder) passOver(at path, t reflect.Type) error {
	isStep := t == reflect.TypeFor[step]()
	if isStep && slices.Contains(keysOfAnsweredSteps, at.key) {
		return d.Decode(new(json.RawMessage))
	}
	if meant := meantKey(at.key, d.keysOf(t)); meant != "" {
		return fault.Input("%s: the key %q is unknown; write %q, or give a key of your own another name",
			at.owner(), at.key, meant)
	}
	if home := homeOfRule(at.key); home != "" && !isStep {
		return fault.Input("%s: the key %q has no effect here; it belongs to %s", at.owner(), at.key, home)
	}
	if d.warn != nil {
		d.warn(fmt.Sprintf("the key %q of %s is unknown, and ignored", at.key, at.owner()))
		d.warn = nil
	}
	return d.Decode(new(json.RawMessage))
}
