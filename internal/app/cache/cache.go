// Package cache keeps prepared road networks in a folder of the user's. Whatever goes wrong there only costs time.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
)

// Variable names another folder, or says off.
const Variable = "GEOTOUR_ROAD_CACHE"

const (
	// mostBytes bounds all entries together. They also leave half of the disk's room to others.
	mostBytes = 16e9
	// abandonedAfter is the age at which an unfinished entry is taken for that of a run that was killed.
	abandonedAfter = time.Hour
)

// ownName is that of an entry, finished or not. No other file in the folder is touched.
var ownName = regexp.MustCompile(`^[0-9a-f]{64}\.roads(\.\d+)?$`)

// Cache is a folder. The zero value keeps nothing.
type Cache struct {
	Folder string
	Limit  int64 // in bytes
}

// Usual returns the user's.
func Usual() Cache {
	switch folder := os.Getenv(Variable); folder {
	case "off":
		return Cache{}
	case "":
		home, err := os.UserCacheDir()
		if err != nil {
			return Cache{}
		}
		return Cache{Folder: filepath.Join(home, "geotour", "roads"), Limit: mostBytes}
	default:
		return Cache{Folder: folder, Limit: mostBytes}
	}
}

func (c Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.Folder, hex.EncodeToString(sum[:])+".roads")
}

// Read reports whether there is an entry, and read took it without an error.
func (c Cache) Read(key string, read func(r io.Reader, size int64) error) bool {
	info, err := os.Stat(c.path(key))
	if c.Folder == "" || err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(c.path(key))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // only read
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now())
	return read(file, info.Size()) == nil
}

// Write adds an entry of some size as a whole or not at all, in place of those that have gone unused for longest.
func (c Cache) Write(key string, size int64, write func(io.Writer) error) {
	if c.Folder == "" || os.MkdirAll(c.Folder, 0o700) != nil || !c.makeRoom(size) {
		return
	}
	file, err := os.CreateTemp(c.Folder, filepath.Base(c.path(key))+".*")
	if err != nil {
		return
	}
	if errors.Join(write(file), file.Close()) != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
	}
}

func (c Cache) makeRoom(size int64) bool {
	listed, errList := os.ReadDir(c.Folder)
	usage, errUsage := disk.Usage(c.Folder)
	if errList != nil || errUsage != nil {
		return false
	}
	var finished []fs.FileInfo
	var used int64
	for _, entry := range listed {
		info, err := entry.Info()
		switch {
		case err != nil || !ownName.MatchString(entry.Name()):
			continue
		case filepath.Ext(entry.Name()) == ".roads":
			finished = append(finished, info)
		case time.Since(info.ModTime()) > abandonedAfter && c.remove(info):
			continue
		}
		used += info.Size()
	}
	limit := min(c.Limit, (int64(usage.Free)+used)/2)
	slices.SortFunc(finished, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range finished {
		if size <= limit && used+size > limit && c.remove(info) {
			used -= info.Size()
		}
	}
	return used+size <= limit
}

func (c Cache) remove(info fs.FileInfo) bool {
	return os.Remove(filepath.Join(c.Folder, info.Name())) == nil
}
