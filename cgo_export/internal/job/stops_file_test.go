package job

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"geotour/vrp/solve"
)

func TestStopsInAWorkbookAndAFleetInAnotherEncoding(t *testing.T) {
	folder, book := t.TempDir(), excelize.NewFile()
	stops, fleet := filepath.Join(folder, "stops.xlsx"), filepath.Join(folder, "fleet.csv")
	for cell, row := range map[string][]any{"A1": {"id", "x", "y"}, "A2": {"a", 0, 0}, "A3": {"ä", 3, 4}} {
		must(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	must(t, book.SaveAs(stops))
	must(t, os.WriteFile(fleet, []byte("name,depot\nvan,\xe4\n"), 0o600))

	handle := Create()
	t.Cleanup(func() { _ = Free(handle) })
	j, err := Find(handle)
	must(t, err)
	must(t, j.SetFile("stops", stops+"#Sheet1"))
	must(t, j.SetOptions(func(o *solve.Options) error {
		o.Fleet = fleet
		return o.SetFlags("--metric plane --method savings --encoding windows-1252")
	}))
	must(t, j.Start("solve"))
	_, err = j.Wait(-1)
	must(t, err)
	routes, err := j.Table("routes")
	must(t, err)
	if depot, _ := routes.Text("depot", 0); depot != "ä" {
		t.Errorf("the depot is %q", depot)
	}
}
