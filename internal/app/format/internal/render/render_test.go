package render

import (
	"slices"
	"testing"
)

func TestRepeatedNamesAreNumberedOn(t *testing.T) {
	taken, got := namer{"id": 1}, []string{}
	for _, name := range []string{"note", "Note", "note_3", "NOTE", "note_2", "ID"} {
		got = append(got, taken.unused(name))
	}
	if want := []string{"note", "Note_2", "note_3", "NOTE_4", "note_2_2", "ID_2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
