package kernel

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// saved returns the data file of a simulator with one write pending, as it is on disk
// when that write is answered.
func saved(t *testing.T) string {
	dir := t.TempDir()
	sim := start(t, Options{DataDir: dir})
	defer sim.Close()
	ask(t, sim, "POST", "", "secret-token", "")
	content, err := os.ReadFile(filepath.Join(dir, DataFile))
	must(t, err)
	return string(content)
}

func dataDir(t *testing.T, content string) (dir, file string) {
	dir = t.TempDir()
	file = filepath.Join(dir, DataFile)
	must(t, os.WriteFile(file, []byte(content), 0o600))
	return dir, file
}

func TestAnAnsweredWriteIsOnDiskWithItsPendingWork(t *testing.T) {
	content := saved(t)
	if strings.Contains(content, "secret-token") {
		t.Error("the file holds the token")
	}
	dir, file := dataDir(t, content)
	// This is what a kill in the middle of the next write leaves.
	must(t, os.WriteFile(file+".new", []byte(content[:20]), 0o600))
	sim := start(t, Options{DataDir: dir})
	defer sim.Close()
	must(t, sim.Advance(countDelay))
	wantCount(t, sim, "secret-token", 1)
}

func TestDamagedOrNewerDataIsRefusedUntouched(t *testing.T) {
	good := saved(t)
	for name, c := range map[string]struct{ content, want string }{
		"empty":      {"", "is damaged"},
		"cut short":  {good[:len(good)/2], "is damaged"},
		"altered":    {strings.Replace(good, `"Count":0`, `"Count":7`, 1), "checksum"},
		"other JSON": {`{"version": 4}`, "not simulator data"},
		"newer":      {strings.Replace(good, `"version":1`, `"version":2`, 1), "newer Settle"},
		"wrong shape": {`{"format":"settle-sim","version":1,"sha256":"` + checksum(
			[]byte("[]"),
		) + `","data":[]}`, "is damaged"},
	} {
		dir, file := dataDir(t, c.content)
		// The second try shows that the first let go of the lock.
		for range 2 {
			if _, err := New(Options{DataDir: dir}, counterCloud{}); err == nil ||
				!strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
		if after, _ := os.ReadFile(file); string(after) != c.content {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestDataHasOneWriter(t *testing.T) {
	options := Options{DataDir: t.TempDir()}
	first := start(t, options)
	if _, err := New(options, counterCloud{}); err == nil || !strings.Contains(err.Error(), "another simulator") {
		t.Errorf("got %v", err)
	}
	must(t, first.Close())
	must(t, start(t, options).Close())
}
