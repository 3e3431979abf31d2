package backend

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"geotour/gpu"
)

// Job is work of a kind that a calibration times, such as "matrix", on so many places.
type Job struct {
	Name   string
	Places int
}

// Wins is what a calibration found for one device.
type Wins struct {
	Threads int `json:"threads"` // that it was compared with
	// By a job's name, the places from which the device was quicker; in Cold, with its start-up.
	Warm map[string]int `json:"warm"`
	Cold map[string]int `json:"cold"`
}

var notInNames = regexp.MustCompile(`[^A-Za-z0-9.]+`)

// winsFile names the driver too, as another one has to be measured anew.
func winsFile(device gpu.Device) (string, error) {
	folder, err := os.UserCacheDir()
	name := notInNames.ReplaceAllString(fmt.Sprintf("%.80s %.80s", device.Name, device.Driver), "-")
	return filepath.Join(folder, "geotour", "measured", name+".json"), err
}

// SaveWins keeps them in the user's cache, for MeasuredQuicker.
func SaveWins(device gpu.Device, wins Wins) error {
	path, err := winsFile(device)
	if err != nil {
		return err
	}
	text, err := json.Marshal(wins)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// MeasuredQuicker reports whether a calibration found the device quicker at such a job than so many threads. The error
// says that there has been none.
func MeasuredQuicker(device gpu.Device, job Job, threads int) (bool, error) {
	var wins Wins
	path, errPath := winsFile(device)
	text, errText := os.ReadFile(path)
	if errPath != nil || errText != nil || json.Unmarshal(text, &wins) != nil || wins.Threads < threads {
		return false, fmt.Errorf("the GPU %s is taken once a calibration has found it quicker", device.Name)
	}
	table := wins.Cold
	if gpu.Started() {
		table = wins.Warm
	}
	from, hasWon := table[job.Name]
	return hasWon && job.Places >= from, nil
}
