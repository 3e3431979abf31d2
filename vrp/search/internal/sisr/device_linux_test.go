package sisr

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/search/internal/anneal"
)

// compileKernels returns a function that plays a round by the kernels' C, on the host's memory and with the values that a
// card would settle. It reports whether the lanes met at each barrier.
func compileKernels(t *testing.T) func(*deviceState, *anneal.Round) bool {
	library, names := filepath.Join(t.TempDir(), "kernels.so"), slices.Sorted(maps.Keys(new(Model).Settled()))
	args := []string{
		"-std=gnu11", "-O1", "-Werror=implicit", "-fmax-errors=5", "-ffp-contract=off", "-fno-strict-aliasing", "-U_FORTIFY_SOURCE", "-shared", "-fPIC",
		"-I", filepath.Join(testkit.Root, "gpu", "kernels"), "-o", library, filepath.Join("testdata", "host.c"), "-lm",
	}
	for k, name := range names {
		args = append(args, fmt.Sprintf("-DSETTLED_%s=settled[%d]", name, k))
	}
	if output, err := exec.Command("gcc", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var playRound func(*deviceState, *anneal.Round, []int32) bool
	purego.RegisterLibFunc(&playRound, testkit.Must(purego.Dlopen(library, purego.RTLD_NOW)), "play_round")
	return func(state *deviceState, r *anneal.Round) bool {
		var values []int32
		for _, name := range names {
			values = append(values, state.Settled()[name])
		}
		return playRound(state, r, values)
	}
}

// expectSameRounds plays some by the kernels and by the Go, and reports whether they have changed the plan.
func expectSameRounds(t *rapid.T, run *backend.Run, playRound func(*deviceState, *anneal.Round) bool, m *Model, routes []vrp.Route) bool {
	const rounds, batch = 10, 8
	first, h := begun(run, m, routes, m.mayBeLenient() && rapid.Bool().Draw(t, "lenient"), batch)
	play(rounds, batch, h.Play)
	state := newState(first)
	words := make([]int64, batch*unsafe.Sizeof(move{})/8) // in which the collector does not look for pointers
	state.moves = unsafe.Slice((*move)(unsafe.Pointer(&words[0])), batch)
	state.room = m.roomFor(batch, maxSubroutes, int(m.width)).onHost()
	changed := state.Score != h.plan.Score
	play(rounds, batch, func(r *anneal.Round) {
		if !playRound(&state, r) {
			t.Fatalf("the lanes parted at a barrier in round %d", r.Number)
		}
	})
	expectSame(t, &state.Plan, h.plan)
	if state.beats(state.best) {
		state.kept = state.outline()
	}
	if got, want := state.routesOf(state.kept), h.BestRoutes(); !reflect.DeepEqual(got, want) || !slices.Equal(state.absence, h.plan.absence) {
		t.Fatalf("the best routes are %v, want %v", got, want)
	}
	return changed
}

// withTies returns many short routes whose legs have few lengths, so that far edges often cost the same.
func withTies(run *backend.Run, dice vrptest.Dice) (*Model, []vrp.Route) {
	const places, stopsOnRoute = 100, 5
	lengths := make([]float64, places*places)
	for cell := range lengths {
		lengths[cell] = float64(1 + 10*dice.IntN(2))
	}
	vehicle := vrp.Vehicle{Count: places, MaxStops: stopsOnRoute, Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}
	m, routes := modelOf(run, &vrp.Problem{
		Costs: testkit.Must(geo.NewTable(context.Background(), places, lengths)),
		Fleet: &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{vehicle}},
	})
	for k := range routes { // which leaves room on each
		routes[k].Stops = routes[k].Stops[:min(len(routes[k].Stops), 2)]
	}
	for stop := range m.Stops {
		for k := range Listed { // so that the ends of routes decide
			m.Nearest[stop][k] = stop
		}
		m.Data[stop].spacing = 4 * spacingUnit
	}
	return m, routes
}

func TestTheKernelsEqualTheGo(t *testing.T) {
	playRound, run := compileKernels(t), testkit.StartFor(t, backend.CPU)
	t.Run("rules", func(t *testing.T) {
		changed := 0
		testkit.Check(t, 60, func(t *rapid.T) {
			m, routes := modelOf(run, vrptest.RichProblem(t, 30, 5, 12, 60, 200))
			if expectSameRounds(t, run, playRound, m.simplified(routes), routes) {
				changed++
			}
		})
		if changed < 5 {
			t.Errorf("the rounds changed only %d plans", changed)
		}
	})
	t.Run("ties", func(t *testing.T) {
		testkit.Check(t, 20, func(t *rapid.T) {
			m, routes := withTies(run, vrptest.NewDice(rapid.Uint64().Draw(t, "dice")))
			expectSameRounds(t, run, playRound, m, routes)
		})
	})
}
