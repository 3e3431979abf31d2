package cache

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"geotour/internal/testkit"
)

func (c Cache) put(key, text string) {
	c.Write(key, int64(len(text)), func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (c Cache) get(key string) (text string) {
	c.Read(key, func(r io.Reader, _ int64) error {
		text = string(testkit.Must(io.ReadAll(r)))
		return nil
	})
	return text
}

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func TestTheLongestUnusedEntriesMakeRoom(t *testing.T) {
	c := Cache{Folder: filepath.Join(t.TempDir(), "new"), Limit: 10}
	c.put("a", "aaaa")
	c.put("b", "bbbb")
	abandoned, users := c.path("x")+".123", filepath.Join(c.Folder, "my.roads")
	for _, path := range []string{abandoned, users} {
		testkit.Must(0, os.WriteFile(path, []byte("over the limit"), 0o600))
		age(t, path, 9*time.Hour)
	}
	age(t, c.path("a"), 3*time.Hour)
	age(t, c.path("b"), 2*time.Hour)
	c.get("a")
	c.put("c", "cccc")
	c.put("d", "over the limit")
	_, errAbandoned := os.Stat(abandoned)
	_, errUsers := os.Stat(users)
	if got := c.get("a") + c.get("b") + c.get("c") + c.get("d"); got != "aaaacccc" || errAbandoned == nil || errUsers != nil {
		t.Errorf("got %q, %v and %v", got, errAbandoned, errUsers)
	}
}

func TestAFailedWriteLeavesWhatWasThere(t *testing.T) {
	c := Cache{Folder: t.TempDir(), Limit: 10}
	c.put("a", "old")
	c.Write("a", 3, func(w io.Writer) error {
		testkit.Must(io.WriteString(w, "ne"))
		return errors.New("disk full")
	})
	if files := testkit.Must(os.ReadDir(c.Folder)); c.get("a") != "old" || len(files) != 1 {
		t.Errorf("got %q in %v", c.get("a"), files)
	}
}

func TestTheUsualFolder(t *testing.T) {
	if Usual() != (Cache{}) {
		t.Errorf("tests would write to %+v", Usual())
	}
	t.Setenv(Variable, "")
	if got := Usual().Folder; !strings.HasPrefix(got, testkit.Must(os.UserCacheDir())) {
		t.Errorf("got %q", got)
	}
}
